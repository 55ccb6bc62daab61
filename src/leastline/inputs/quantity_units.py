"""The units of astropy's and Pint's quantities, which are known by their attributes alone."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from leastline.errors import InputError
from leastline.messages import inputs as say
from leastline.messages.text import quoted


@dataclass(frozen=True)
class QuantityUnit:
    name: str  # Empty for a pure number.
    zero: Any = field(compare=False)  # A quantity in this unit, through which its library converts.

    def of(self, values: object) -> Any:
        return type(self.zero)(values, _unit_of(self.zero))


class Units(NamedTuple):
    """Those of the quantities that a line was fitted to. Its values are plain numbers in them."""

    x: QuantityUnit | None = None
    y: QuantityUnit | None = None
    weights: QuantityUnit | None = None


NO_UNITS = Units()


def without_unit(values: Any) -> tuple[Any, QuantityUnit | None]:
    """A quantity's numbers and unit, also from inside a DataArray or Dask's chunks."""
    if not _may_have_unit(values.__class__):
        return values, None
    if hasattr(type(values), "coords") and hasattr(type(values), "data"):
        numbers, inner = without_unit(values.data)
        return (values if inner is None else values.copy(deep=False, data=numbers)), inner
    if hasattr(type(values), "map_blocks") and _unit_of(getattr(values, "_meta", None)) is not None:
        blank, inner = without_unit(values._meta)
        return values.map_blocks(_numbers, meta=blank), inner
    unit = _unit_of(values)
    if unit is None:
        return values, None
    name = format(unit, "~P") if hasattr(values, "magnitude") else str(unit)
    zero = type(getattr(values, "quantity", values))(0.0, unit)  # A table's column holds one.
    return _numbers(values), QuantityUnit(name, zero)


def converted(
    values: object, unit: QuantityUnit, wanted: QuantityUnit | None, argument: str
) -> Any:
    """Numbers in one unit, as numbers in another."""
    return _converted(unit.of(values), wanted and _unit_of(wanted.zero), unit, wanted, argument)


def sigma_factor(unit: QuantityUnit | None, y: QuantityUnit | None) -> float:
    """What puts sigma in y's unit. It is a difference, so 1 K is 1 °C and not −272.15 °C."""
    if unit is None or unit == y:
        return 1.0
    step = y and _unit_of(y.zero - y.zero)
    step = getattr(step, "function_unit", step)  # That of astropy's mag(AB) is mag.
    return float(_converted(unit.of(1.0) - unit.zero, step, unit, y, "sigma"))


def _converted(
    quantity: Any, to: object, unit: QuantityUnit, wanted: QuantityUnit | None, argument: str
) -> Any:
    if wanted is None and not unit.name:
        return _numbers(quantity)
    if wanted is None:
        raise InputError(say.UNIT_UNWANTED(argument=argument, unit=quoted(unit.name)))
    try:
        return _numbers(quantity.to(to))
    except AttributeError, TypeError, ValueError:  # The first is for another library's unit.
        names = {"unit": quoted(unit.name), "wanted": quoted(wanted.name)}
        raise InputError(say.UNIT_UNLIKE(argument=argument, **names)) from None


@lru_cache(256)
def _may_have_unit(cls: type) -> bool:
    """Asking a class of Polars for an attribute that it lacks takes microseconds."""
    return any(hasattr(cls, name) for name in ("to", "coords", "map_blocks"))


def _unit_of(values: object) -> Any:
    if not hasattr(type(values), "to"):  # pandas' times have a `unit` too.
        return None
    return getattr(values, "unit" if hasattr(type(values), "unit") else "units", None)


def _numbers(quantity: Any) -> Any:
    return quantity.magnitude if hasattr(quantity, "magnitude") else quantity.value
