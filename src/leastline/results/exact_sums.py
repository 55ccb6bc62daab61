"""`ExactSums`: totals that know what kind of data they came from, and how they are saved."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, Self, get_args

from leastline.errors import InputError, NoLineError
from leastline.exact.integer_totals import Totals
from leastline.inputs.calendars import YEARS
from leastline.inputs.column import Kind
from leastline.inputs.keywords import Log, Weighting
from leastline.inputs.quantity_units import NO_UNITS, Units
from leastline.messages import fitting as say
from leastline.messages.text import listed

_FORMAT, _VERSION = "leastline-sums", 2  # Version 1 has no calendar, and serves where none is.
_NUMBERS = ("sum_w", "sum_x", "sum_y", "sum_xx", "sum_xy", "sum_yy", "denominator")


class SumsForm(NamedTuple):
    """What must agree before sums can be combined."""

    x: Kind = "number"
    weighting: Weighting | None = None
    log: Log | None = None
    calendar: str | None = None


_PLAIN = SumsForm()


@dataclass(frozen=True, eq=False, repr=False)
class ExactSums:
    """The state behind the public `Sums`. Times are held in days."""

    totals: Totals = Totals()  # noqa: RUF009
    form: SumsForm = _PLAIN
    units: Units = NO_UNITS

    @property
    def n(self) -> int:
        """The rows in the sums."""
        return self.totals.n

    @property
    def dropped(self) -> int:
        """The rows left out for a missing value."""
        return self.totals.dropped

    @property
    def sum_w(self) -> Fraction:
        """Σw, which is n without weights. Each sum below has w inside it too."""
        return Fraction(self.totals.w, self.totals.denominator)

    @property
    def sum_x(self) -> Fraction:
        return Fraction(self.totals.x, self.totals.denominator)

    @property
    def sum_y(self) -> Fraction:
        return Fraction(self.totals.y, self.totals.denominator)

    @property
    def sum_xx(self) -> Fraction:
        return Fraction(self.totals.xx, self.totals.denominator)

    @property
    def sum_xy(self) -> Fraction:
        return Fraction(self.totals.xy, self.totals.denominator)

    @property
    def sum_yy(self) -> Fraction:
        return Fraction(self.totals.yy, self.totals.denominator)

    @property
    def mean_x(self) -> Fraction:
        return self._averaged(self.sum_x)

    @property
    def mean_y(self) -> Fraction:
        return self._averaged(self.sum_y)

    @property
    def sxx(self) -> Fraction:
        """Σ(x − x̄)²."""
        return self._about_means(0)

    @property
    def sxy(self) -> Fraction:
        """Σ(x − x̄)(y − ȳ)."""
        return self._about_means(1)

    @property
    def syy(self) -> Fraction:
        """Σ(y − ȳ)²."""
        return self._about_means(2)

    @property
    def var_x(self) -> Fraction:
        """Sxx / Σw. The divisor is n, not n − 1."""
        return self._averaged(self.sxx)

    @property
    def var_y(self) -> Fraction:
        return self._averaged(self.syy)

    @property
    def cov_xy(self) -> Fraction:
        return self._averaged(self.sxy)

    def __add__(self, other: ExactSums) -> Self:
        return self._combined(other, 1) if isinstance(other, ExactSums) else NotImplemented

    def __radd__(self, zero: int) -> Self:
        """Lets the built-in `sum` start from its 0."""
        return self if type(zero) is int and zero == 0 else NotImplemented

    def __sub__(self, other: ExactSums) -> Self:
        return self._combined(other, -1) if isinstance(other, ExactSums) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ExactSums):
            return NotImplemented
        mine, theirs = self.totals, other.totals
        alike = self.form == other.form and self.units == other.units
        return alike and (mine == theirs or mine.reduced() == theirs.reduced())

    def __hash__(self) -> int:
        return hash((self.form, self.totals.reduced()))

    def __dir__(self) -> list[str]:
        """The fields are for the rest of leastline, and not for a caller to complete to."""
        return [name for name in super().__dir__() if name not in vars(self)]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.n} rows, {self.dropped} dropped>"

    def to_json(self) -> str:
        """The sums as text, without loss. Equal sums give equal text."""
        import json

        if any(self.units):
            raise InputError(say.SUMS_WITH_UNITS())
        totals = self.totals.reduced()
        fields = {"format": _FORMAT, "version": _VERSION, **self.form._asdict()}
        if self.form.calendar is None:
            fields["version"] = 1
            del fields["calendar"]
        fields |= {"n": self.n, "dropped": self.dropped}
        # In hexadecimal, since JSON readers round long numbers and Python refuses long decimals.
        fields |= {name: hex(value) for name, value in zip(_NUMBERS, totals[2:], strict=True)}
        return json.dumps(fields | {"crc32": _checksum(fields)}, indent=1)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The sums that `to_json` wrote. Text that has been changed since is refused."""
        import json

        try:
            fields = json.loads(text)
            version = fields["version"] if fields["format"] == _FORMAT else None
            if type(version) is int and version > _VERSION:
                raise InputError(say.NEWER_SUMS(version=version))
            calendar = None if version == 1 else fields["calendar"]
            form = SumsForm(fields["x"], fields["weighting"], fields["log"], calendar)
            totals = Totals(fields["n"], fields["dropped"], *(int(fields[k], 16) for k in _NUMBERS))
            intact = (
                (version == 1 or (version == _VERSION and form.x == "date" and calendar in YEARS))
                and fields.pop("crc32") == _checksum(fields)
                and form.x in get_args(Kind)
                and form.weighting in (*get_args(Weighting), None)
                and form.log in (*get_args(Log), None)
                and type(totals.n) is type(totals.dropped) is int
                and totals.possible(weighted=form.weighting is not None)
            )
        except InputError:
            raise
        except ValueError, KeyError, TypeError, RecursionError:
            intact = False
        if not intact:
            raise InputError(say.DAMAGED_SUMS())
        return cls(totals, form)

    def _combined(self, other: ExactSums, sign: int) -> Self:
        if self.n and other.n and self.form != other.form:
            name, left, right = next(
                each for each in zip(SumsForm._fields, self.form, other.form, strict=True)
                if each[1] != each[2]
            )  # fmt: skip
            raise InputError(say.UNLIKE_SUMS(left=f"{name}={left}", right=f"{name}={right}"))
        if self.n and other.n and self.units != other.units:
            mine, theirs = (listed([u.name for u in s.units if u]) or '""' for s in (self, other))
            raise InputError(say.SUMS_IN_UNLIKE_UNITS(left=mine, right=theirs))
        form, units = (self.form, self.units) if self.n else (other.form, other.units)
        totals = self.totals.plus(other.totals, sign)
        if sign < 0 and not totals.possible(weighted=form.weighting is not None):
            raise InputError(say.IMPOSSIBLE_DIFFERENCE())
        return type(self)(totals, form, units) if totals.n else type(self)(totals)

    def _averaged(self, total: Fraction) -> Fraction:
        if not self.n:
            raise NoLineError(say.NO_POINTS(dropped=self.dropped))
        return total / self.sum_w

    def _about_means(self, which: int) -> Fraction:
        totals = self.totals
        return Fraction(totals.about_means()[which], totals.w * totals.denominator or 1)


def _checksum(fields: Mapping[str, object]) -> int:
    import json

    return zlib.crc32(json.dumps(fields, sort_keys=True).encode())
