"""The least-squares straight line: exact, fast, and it shows its work.

>>> import leastline as ll
>>> ll.fit([1, 2, 3], [2, 3, 5])
Fit(slope=1.5, intercept=0.3333333333333333, n=3)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from leastline.errors import (
    InputError,
    LeastlineError,
    NoDataError,
    NoLineError,
    ReadingWarning,
)

if TYPE_CHECKING:
    from leastline.analysis.calibration import detection_limits, lack_of_fit
    from leastline.analysis.comparison import compare
    from leastline.analysis.diagnostics import diagnose, findings_unasked
    from leastline.analysis.linregress import linregress
    from leastline.files.reader import Reader, read
    from leastline.fitting.along import fit_along
    from leastline.fitting.groups import fit_groups
    from leastline.fitting.rolling import fit_rolling
    from leastline.fitting.single import fit
    from leastline.fitting.sums import Sums
    from leastline.inputs.keywords import Log, Missing, PlotKind, Route, Stderr
    from leastline.inputs.ticks import Per
    from leastline.inputs.typed_points import read_number
    from leastline.present.explain import explain
    from leastline.present.plot import plot, save_plot
    from leastline.present.report import report
    from leastline.present.saving import Output
    from leastline.results.fit import Fit
    from leastline.results.fits import Fits
    from leastline.results.observations import residual_frames
    from leastline.results.tabulation import Tabulation, tabulate

    __version__: str

__all__ = [
    "Fit",
    "Fits",
    "InputError",
    "LeastlineError",
    "Log",
    "Missing",
    "NoDataError",
    "NoLineError",
    "Output",
    "Per",
    "PlotKind",
    "Reader",
    "ReadingWarning",
    "Route",
    "Stderr",
    "Sums",
    "Tabulation",
    "compare",
    "detection_limits",
    "diagnose",
    "explain",
    "findings_unasked",
    "fit",
    "fit_along",
    "fit_groups",
    "fit_rolling",
    "lack_of_fit",
    "linregress",
    "plot",
    "read",
    "read_number",
    "report",
    "residual_frames",
    "save_plot",
    "tabulate",
]

# Imported on first use, so that a program pays only for what it calls.
_MODULES = {
    "Fit": "results.fit",
    "Fits": "results.fits",
    "Log": "inputs.keywords",
    "Missing": "inputs.keywords",
    "Output": "present.saving",
    "Per": "inputs.ticks",
    "PlotKind": "inputs.keywords",
    "Reader": "files.reader",
    "Route": "inputs.keywords",
    "Stderr": "inputs.keywords",
    "Sums": "fitting.sums",
    "Tabulation": "results.tabulation",
    "compare": "analysis.comparison",
    "detection_limits": "analysis.calibration",
    "diagnose": "analysis.diagnostics",
    "explain": "present.explain",
    "findings_unasked": "analysis.diagnostics",
    "fit": "fitting.single",
    "fit_along": "fitting.along",
    "fit_groups": "fitting.groups",
    "fit_rolling": "fitting.rolling",
    "lack_of_fit": "analysis.calibration",
    "linregress": "analysis.linregress",
    "plot": "present.plot",
    "read": "files.reader",
    "read_number": "inputs.typed_points",
    "report": "present.report",
    "residual_frames": "results.observations",
    "save_plot": "present.plot",
    "tabulate": "results.tabulation",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__all__, *(name for name in globals() if name.startswith("__"))})
