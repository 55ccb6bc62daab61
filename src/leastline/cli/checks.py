"""The options that ask whether a line can be trusted, and how low it can measure."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Protocol

import leastline as ll
from leastline.cli.arguments import Option
from leastline.cli.options import check_share
from leastline.messages import Lang
from leastline.messages import analysis as say


class _Result(Protocol):
    def summary(self, lang: Lang) -> str: ...

    def to_dict(self) -> Mapping[str, object]: ...


class _Diagnosis(Protocol):
    def summary(self, lang: Lang, *, flags: bool) -> str: ...

    def to_dict(self, *, flags: bool) -> Mapping[str, object]: ...


@dataclass(frozen=True)
class Checks:
    diagnose: bool = False
    lack_of_fit: bool = False
    detection_limits: bool = False
    alpha: Annotated[float, Option(needs=("--detection-limits",))] = 0.01

    def __post_init__(self) -> None:
        check_share("--alpha", self.alpha, 0.01)

    def of(self, fit: ll.Fit, replicates: int) -> "Checked":
        results: dict[str, _Result] = {}
        if self.lack_of_fit:
            results["lack_of_fit"] = ll.lack_of_fit(fit)
        if self.detection_limits:
            limits = partial(ll.detection_limits, fit)
            results["din32645"] = limits("din32645", alpha=self.alpha, replicates=replicates)
            results["ich_q2"] = limits("ich-q2")
        return Checked(fit, results, ll.diagnose(fit) if self.diagnose else None)


@dataclass(frozen=True)
class Checked:
    fit: ll.Fit
    results: dict[str, _Result]
    diagnosis: _Diagnosis | None = None

    def to_dict(self) -> Mapping[str, object]:
        values = {name: result.to_dict() for name, result in self.results.items()}
        return (
            {"diagnostics": self.diagnosis.to_dict(flags=True)} if self.diagnosis else {}
        ) | values

    def text(self, lang: Lang) -> list[str]:
        """What was asked for and, asked for or not, any findings."""
        blocks = [result.summary(lang) for result in self.results.values()]
        if self.diagnosis is not None:
            return [self.diagnosis.summary(lang, flags=True), *blocks]
        diagnosis, limit = ll.findings_unasked(self.fit)
        if limit is not None:
            return [*blocks, say.NOT_DIAGNOSED.say(lang, limit=f"{limit:,}")]
        return blocks if diagnosis is None else [*blocks, diagnosis.findings_text(lang, flags=True)]
