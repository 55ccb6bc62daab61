"""What every command shares: groups of options, and errors as one short message."""

import atexit
import gc
import inspect
import io
import sys
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache, wraps
from typing import Any

import typer

from leastline.errors import LeastlineError
from leastline.inputs.options import language


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """A function as Typer takes it. A parameter that is a dataclass becomes one option a field."""
    own = inspect.signature(function).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(function)
    def run(**values: Any) -> None:
        _spare_the_collector()
        lang = language(values.get("lang"))
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")
        try:
            for name, group in groups.items():
                values[name] = group(**{field: values.pop(field) for field in members[name]})
            function(**values)
            sys.stdout.flush()  # Here, Typer still ends quietly on a closed pipe.
        except LeastlineError as error:
            print(f"leastline: {error.phrase.say(lang)}", file=sys.stderr)
            raise typer.Exit(1) from None

    flat = [
        member.replace(kind=member.KEYWORD_ONLY)
        for name, parameter in own.items()
        for member in (members[name].values() if name in groups else [parameter])
    ]
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run


@cache
def _spare_the_collector() -> None:
    """Most objects in a run are imported modules, and searching them for garbage finds none."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
