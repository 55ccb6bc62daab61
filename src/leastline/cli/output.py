"""Results for programs to read."""

import json
import math
from typing import Any


def strict_json(value: Any) -> str:
    """JSON that any parser reads: null stands for a number that is undefined or infinite."""
    return json.dumps(_finite(value), ensure_ascii=False, indent=2, allow_nan=False)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
