"""The least-squares straight line: exact, fast, and it shows its work.

>>> import leastline as ll
>>> ll.fit([1, 2, 3], [2, 3, 5])
Fit(slope=1.5, intercept=0.3333333333333333, n=3)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from leastline.errors import InputError, LeastlineError, NoLineError
from leastline.fitting.single import fit
from leastline.fitting.sums import Sums
from leastline.results.fit import Fit

if TYPE_CHECKING:
    from leastline.analysis.calibration import detection_limits, lack_of_fit
    from leastline.analysis.diagnostics import diagnose
    from leastline.analysis.linregress import linregress
    from leastline.fitting.along import fit_along
    from leastline.fitting.groups import fit_groups
    from leastline.fitting.rolling import fit_rolling
    from leastline.present.explain import explain
    from leastline.present.plot import plot
    from leastline.present.report import report
    from leastline.results.fits import Fits

__all__ = [
    "Fit",
    "Fits",
    "InputError",
    "LeastlineError",
    "NoLineError",
    "Sums",
    "detection_limits",
    "diagnose",
    "explain",
    "fit",
    "fit_along",
    "fit_groups",
    "fit_rolling",
    "lack_of_fit",
    "linregress",
    "plot",
    "report",
]

# Imported on first use, so that `import leastline` costs little more than NumPy.
_MODULES = {
    "Fits": "results.fits",
    "detection_limits": "analysis.calibration",
    "diagnose": "analysis.diagnostics",
    "explain": "present.explain",
    "fit_along": "fitting.along",
    "fit_groups": "fitting.groups",
    "fit_rolling": "fitting.rolling",
    "lack_of_fit": "analysis.calibration",
    "linregress": "analysis.linregress",
    "plot": "present.plot",
    "report": "present.report",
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
        return sorted({*globals(), *__all__})
