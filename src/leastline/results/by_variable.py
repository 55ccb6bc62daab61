"""`FitsByVariable`: the lines of each variable of an xarray Dataset."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from operator import attrgetter
from typing import Any

from leastline.inputs.labels import is_labelled, labelled
from leastline.messages.text import printable
from leastline.results.fits import Fits


class FitsByVariable(Mapping[Hashable, Fits]):
    """A `Fits` for each name. Variables keep their own dimensions and units."""

    def __init__(self, fits: Mapping[Hashable, Fits]) -> None:
        self._fits = fits

    def __getitem__(self, name: Hashable) -> Fits:
        return self._fits[name]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._fits)

    def __len__(self) -> int:
        return len(self._fits)

    @property
    def residuals(self) -> Any:
        return self._dataset(attrgetter("residuals"))

    @property
    def fitted(self) -> Any:
        return self._dataset(attrgetter("fitted"))

    def predict(self, x: Any) -> Any:
        """A Dataset of each variable's lines at one x, or at a DataArray of them."""

        def predicted(fits: Fits) -> object:
            values = fits.predict(x)
            return values if is_labelled(values) else labelled(values, fits._labels(), "fitted")

        return self._dataset(predicted)

    def to_xarray(self) -> Any:
        """One Dataset, in which the slope of `tas` is `tas_slope`."""
        import xarray as xr

        parts = {name: fits.to_xarray() for name, fits in self.items()}
        values = {f"{name}_{k}": array for name, part in parts.items() for k, array in part.items()}
        return xr.Dataset(values, attrs=next(iter(parts.values())).attrs)

    def __repr__(self) -> str:
        return "\n\n".join(f"{printable(name)}\n{fits!r}" for name, fits in self.items())

    def _dataset(self, value: Callable[[Fits], object]) -> Any:
        import xarray as xr

        return xr.Dataset({name: value(fits) for name, fits in self.items()})
