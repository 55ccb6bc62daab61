"""Dates and times as they are typed, and the evidence for the order of their fields."""

import re
from datetime import timedelta
from functools import partial, reduce
from typing import Literal

import polars as pl

from leastline.files.forms import Form, Parsed, bad_cells, blanked, unread
from leastline.files.settings import Settings
from leastline.files.spelling import (
    CLOCK,
    WEEKDAY,
    date_match,
    plain,
    plain_cells,
    western_cells,
    whole,
)
from leastline.messages import Message, Phrase
from leastline.messages import cells as say
from leastline.messages.text import quoted

# A column keeps to one. Evident dates among the others are the sign of a spreadsheet that has
# converted those that it could, with day and month exchanged.
_ORDERS = "evident", "day", "month", "year"
_NANOSECONDS = r":[0-9]{2}[.,][0-9]{6}[0-9]{0,2}[1-9]"
_END_OF_DAY = r"([ T])24(:00(?::00)?|時(?:00?分)?)$"
_HALF_DAY = r"(?i)[0-9] ?[ap]\.?m|午"
_FIRST_YEAR = 1969  # Of two digits, as in Python.


class Dates(Form):
    """Dates, with or without a time. Times that state their zone are instants."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.na)
        self._first_year, self._year_given = settings.first_year or _FIRST_YEAR, settings.first_year
        self._order: str | None = None
        self._counts = dict.fromkeys(_ORDERS, 0)
        self._question: Phrase | None = None
        self._usual: str | None = None  # The format to try first.
        self._unit: Literal["us", "ns"] | None = None
        self.zoned = False
        self.offsets: set[timedelta] = set()  # From UTC, of the first cells.

    def study(self, cells: pl.Series) -> Phrase | None:
        if self._unit is None:
            self._unit = "ns" if cells.str.contains(_NANOSECONDS).any() else "us"
            self.lacks_am_pm = not plain_cells(cells.head(200)).str.contains(_HALF_DAY).any()
            zones = [_zone_of(plain(cell)) for cell in cells.drop_nulls().head(200)]
            self.offsets = {as_offset(zone) for zone in zones if zone}
            self.zoned = sum(map(bool, zones)) > zones.count("")
        if self._order:
            return None
        readings = {order: self._by_shape(cells, order)[0] for order in _ORDERS}
        for order, values in readings.items():
            self._counts[order] += values.count()
        best = [order for order in _ORDERS if self._counts[order] == max(self._counts.values())]
        if len(best) == 1:
            self._order, self._question = best[0], None
            self.precedent.proven.update({self._order} - {"evident"})
        elif self._question is None:
            differ = reduce(
                pl.Series.__or__, (readings[best[0]].ne_missing(readings[o]) for o in best[1:])
            )
            if differ.any():
                cell = plain(cells.filter(differ)[0])
                formats = filter(None, (_format_of(cell, order) for order in best))
                self._question = _which(cell, list(dict.fromkeys(formats)))
        if self._question and (order := self.precedent.settles(best) or ""):
            self._order, self.assumed, self._question = order, (order, self._question), None
        return self._question

    def read(self, cells: pl.Series) -> Parsed:
        cells = self._without_na(cells)
        values = self._values(cells)
        if self.zoned and len(self.offsets) == 1:
            # Answers are then on the file's own clock. Polars names whole hours only, in reverse.
            hours, rest = divmod(min(self.offsets), timedelta(hours=1))
            if hours and not rest and -12 <= hours <= 14:
                values = values.dt.convert_time_zone(f"Etc/GMT{-hours:+}")
        return Parsed(values, bad_cells(cells, values))

    def fault(self, cell: str) -> Message:
        return say.NOT_A_DATE

    def _values(self, cells: pl.Series) -> pl.Series:
        values = self._parse(cells, self._usual) if self._usual else self._nothing(len(cells))
        if len(odd := unread(cells, values)):
            order = self._order or max(_ORDERS, key=self._counts.__getitem__)
            found, usual = self._by_shape(cells.gather(odd), order)
            values = values.scatter(odd, found)
            self._usual = self._usual or usual
        if self._unit == "us" and (cells.str.len_bytes() > 23).any():
            values = blanked(values, cells.str.contains(_NANOSECONDS))
        return values

    def _by_shape(self, cells: pl.Series, order: str) -> tuple[pl.Series, str | None]:
        """The values, and the commonest format. Cells of one shape share a format."""
        texts = _respelled(cells)
        day_ends = texts.str.contains(_END_OF_DAY)
        texts = texts.str.replace(_END_OF_DAY, "${1}00${2}")
        shapes = texts.str.replace_many(list("123456789"), ["0"] * 9)
        groups = pl.DataFrame({"shape": shapes, "text": texts}).with_row_index().drop_nulls()
        groups = groups.filter(pl.col("shape").str.contains("00")).group_by("shape").agg(pl.all())
        by_format: dict[str, list[pl.Series]] = {}
        for shape, indexes in zip(groups["shape"], groups["index"], strict=True):
            format = _format_of(shape, order)
            if format and bool(_zone_of(shape)) == self.zoned:
                by_format.setdefault(format, []).append(indexes)
        values, sizes = self._nothing(len(cells)), {}
        for format, parts in by_format.items():
            indexes = pl.concat(parts).sort()
            values = values.scatter(indexes, self._parse(texts.gather(indexes), format))
            sizes[format] = len(indexes)
        if day_ends.any():
            values = values.dt.offset_by("1d").zip_with(day_ends.fill_null(value=False), values)
        usual = max(sizes, key=sizes.__getitem__, default=None)
        return values, usual if self._order else None

    def _parse(self, texts: pl.Series, format: str) -> pl.Series:
        # Polars wants a year with a month, and an hour with its minutes.
        for absent, code, value in (("%[mbB]", "%m", "1"), ("%d", "%d", "1")):
            if not re.search(absent, format):
                texts, format = texts + f"|{value}", f"{format}|{code}"
        if re.search("%[HI]", format) and "%M" not in format:
            texts, format = texts + "|00", format + "|%M"
        parse = partial(texts.str.to_datetime, format, strict=False, cache=False)
        try:
            values = parse(time_unit="us")
        except pl.exceptions.PolarsError:
            return self._nothing(len(texts))
        year = values.dt.year()
        if self._unit == "ns":  # Beyond their range, nanoseconds wrap around.
            values = blanked(parse(time_unit="ns"), ~year.is_between(1678, 2261))
        if "%y" in format:
            if values.count() and not self._year_given:
                self.last_sure_year = 2044  # Beyond it, nothing tells 1950 from 2050.
            years = self._first_year + (year - self._first_year) % 100 - year
            if (years != 0).any():
                moved = values.dt.offset_by(years.cast(pl.String) + "y")
                values = blanked(moved, moved.dt.day() != values.dt.day())  # 1900 was no leap year.
        elif (year < 1000).any():  # %Y would take "20" for the year 20.
            values = blanked(values, year < 1000)
        return values.dt.replace_time_zone("UTC" if self.zoned else None)

    def _nothing(self, length: int) -> pl.Series:
        dtype = pl.Datetime(self._unit or "us", "UTC" if self.zoned else None)
        return pl.Series(dtype=dtype).clear(length)


class Clocks(Form):
    """Times of day and elapsed times, such as 10:07:00, as durations."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.na)
        self._given = settings.date_format
        self._with_seconds = False

    def study(self, cells: pl.Series) -> Phrase | None:
        self._with_seconds = self._with_seconds or cells.str.contains("[:：][0-9]+[:：]").any()
        if self._given or self._with_seconds:
            return None
        short = cells.filter(
            ~cells.str.contains("[MmＭ午]") & cells.str.contains("[0-9０-９][:：]")
        )
        return _which(plain(short[0]), ["%H:%M", "%M:%S"]) if len(short) else None

    def read(self, cells: pl.Series) -> Parsed:
        cells = self._without_na(cells)
        texts = western_cells(cells)
        fields = texts.str.extract_groups(whole(CLOCK)).struct.unnest()
        first, second, third = (pl.nth(index).cast(pl.Int64) for index in range(3))
        noon = pl.nth(4).str.to_lowercase()
        twelve = pl.when(first <= 12).then(first % 12 + 12 * (noon == "p"))
        first = pl.when(noon.is_null()).then(first).otherwise(twelve)
        short = 1 if self._given and self._given.startswith("%M") else 60
        seconds = ((first * 60 + second) * 60 + third).fill_null((first * 60 + second) * short)
        fraction = pl.nth(3).str.pad_end(9, "0").cast(pl.Int64).fill_null(0)
        # A fraction belongs to seconds, so 1:30.5 is not an hour and a half.
        sound = third.is_not_null() | pl.nth(3).is_null() | (short == 1)
        sign = pl.when(texts.str.starts_with("-")).then(-1).otherwise(1)
        ticks = pl.when(sound).then(sign * (seconds * 10**9 + fraction)).cast(pl.Duration("ns"))
        values = fields.select(ticks).to_series()
        return Parsed(values, bad_cells(cells, values))

    def fault(self, cell: str) -> Message:
        return say.NOT_A_DATE


def _respelled(cells: pl.Series) -> pl.Series:
    """Dates as strftime can spell them: no weekday, era or decimal comma, a quarter as a month."""
    texts = western_cells(plain_cells(cells).str.replace(WEEKDAY, "")).str.replace(
        r"(?i)\bsept\b", "Sep"
    )
    texts = texts.str.replace("(:[0-9]{2}),([0-9])", "${1}.${2}")
    if texts.str.contains("[Qq]").any():
        texts = texts.str.replace("^([Qq][1-4])[- ]([0-9]{4})$", "${2}${1}")
        for quarter in range(1, 5):
            texts = texts.str.replace(f"[- ]?[Qq]{quarter}$", f"-{3 * quarter - 2:02}")
    return texts


def as_offset(zone: str) -> timedelta:
    digits = "0000" if zone.isalpha() else zone[1:].replace(":", "").ljust(4, "0")
    offset = timedelta(hours=int(digits[:2]), minutes=int(digits[2:]))
    return -offset if zone[0] == "-" else offset


def format_options(formats: list[str]) -> Phrase:
    first, *others = formats
    option = say.WITH_FORMAT(format=first) if "%" in first else say.AS_SERIAL()
    return say.EITHER(first=option, second=format_options(others)) if others else option


def _which(cell: str, formats: list[str]) -> Phrase:
    return say.WHICH_DATE(cell=quoted(cell), options=format_options(formats))


def _zone_of(text: str) -> str | None:
    """The zone that a date states, "" if it has none, and None if it is no date."""
    match = date_match(text)
    return match and (match["z"] or "")


def _format_of(text: str, order: str) -> str | None:
    """The strftime format of a date.

    >>> _format_of("Jan 5, 2020 1:30 PM", "evident"), _format_of("01/02/2020", "month")
    ('%b %d, %Y %I:%M %p', '%m/%d/%Y')
    """
    match = date_match(text, order)
    if match is None:
        return None
    text = match.string
    fields = {name: field for name, field in match.groupdict().items() if field}
    codes = {name: f"%{name}" for name in fields} | {"f": "%.f"}
    if len(fields["Y"]) == 2:
        codes["Y"] = "%y"
    if len(fields.get("B", "")) == 3:
        codes["B"] = "%b"
    if "p" in fields:
        codes["H"] = "%I"
    if "z" in fields:
        codes["z"] = fields["z"] if fields["z"].isalpha() else "%#z"
    for name in sorted(fields, key=match.start, reverse=True):
        text = text[: match.start(name)] + codes[name] + text[match.end(name) :]
    return text
