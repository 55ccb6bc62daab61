"""Dates and times in a format that the user gives. Each code means what it does in Python.

Polars has codes of its own under the same letters: its %f counts nanoseconds, and it skips %Z.
So the format becomes a pattern here, and the fields that it finds become a time.
"""

import re

import polars as pl

from leastline.errors import InputError
from leastline.files.date_cells import Clocks, Dates, as_offset
from leastline.files.forms import Form, Parsed, bad_cells, blanked, unread
from leastline.files.number_cells import Numbers
from leastline.files.settings import SERIAL, Settings
from leastline.files.spelling import DAY, HOUR, MONTH, MONTH_NAMES, SIXTY, plain, plain_cells, whole
from leastline.messages import Message, Phrase
from leastline.messages import cells as say
from leastline.messages.text import quoted

_SERIAL_OF_EPOCH = 25569
_CODE = re.compile(r"(%[-:]?.?)", re.DOTALL)
_SHORTHANDS = {"%F": "%Y-%m-%d", "%T": "%H:%M:%S", "%R": "%H:%M", "%D": "%m/%d/%y"}
_SHORTHANDS |= {"%B": "%b", "%h": "%b", "%A": "%a", "%e": "%d", "%:z": "%z"}
_SHORTHANDS |= {f"%-{letter}": f"%{letter}" for letter in "mdjHIMS"}
_FIELDS = {
    "%Y": "[1-9][0-9]{3}",
    "%y": "[0-9]{2}",
    "%m": f"{MONTH}|[1-9]",
    "%b": f"(?:{'|'.join(MONTH_NAMES)})[a-z]*",
    "%d": f"{DAY}|[1-9]",
    "%j": "[0-9]{1,3}",
    "%a": "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|[日月火水木金土](?:曜日)?",
    "%H": f"{HOUR}|[0-9]",
    "%I": "1[0-2]|0?[0-9]",
    "%p": "[ap]m|午[前後]",
    "%M": f"{SIXTY}|[0-9]",
    "%S": f"{SIXTY}|60|[0-9]",
    "%f": "[0-9]{1,9}",
    "%z": "z|[-+][0-9]{2}(?::?[0-9]{2})?",
    "%Z": "[a-z]{1,5}",
    "%s": "-?[0-9]{1,11}",
}
# The letters, in the order above, that leave one date, or one time of day, and no doubt.
_WHOLE = re.compile(r"[Yy](?:[mb]d?|j)?a?(?:(?:H|Ip)(?:M(?:Sf?)?)?)?z?Z?|(?:H|Ip)?M?S?f?|f?s")


def given_form(settings: Settings) -> Form:
    """The form that `date_format` asks for."""
    if settings.date_format == SERIAL:
        return Serials(settings)
    if settings.date_format in ("%H:%M", "%M:%S"):  # A stopwatch adds the hours when it needs to.
        return Clocks(settings)
    format = Format(str(settings.date_format))
    dated = any(code in format.letters for code in "Yys")
    return GivenDates(settings, format) if dated else GivenClocks(settings, format)


class Format:
    def __init__(self, text: str) -> None:
        self.text = _CODE.sub(lambda code: _SHORTHANDS.get(code[0], code[0]), plain(text))
        parts = _CODE.split(self.text)
        codes = [code for code in parts[1::2] if code != "%%"]
        for code in codes:
            if code not in _FIELDS:
                known = " ".join(_FIELDS)
                raise InputError(say.UNKNOWN_CODE(code=quoted(code), known=known))
        self.letters = "".join(code[1] for code in sorted(codes, key=list(_FIELDS).index))
        if not self.letters or not _WHOLE.fullmatch(self.letters):
            raise InputError(say.PARTIAL_FORMAT(format=quoted(text)))
        fields = dict(_FIELDS)
        self.width = 0 if any(parts[::2]) else sum(4 if c == "%Y" else 2 for c in codes)
        if self.width and len(codes) > 1:  # Where nothing parts the fields, 2024111 is no date.
            fields |= {"%m": MONTH, "%d": DAY, "%H": HOUR, "%M": SIXTY, "%S": SIXTY}
        if self.letters[0] in "HMS" and any(parts[::2]):  # Elapsed time has no upper end.
            fields[codes[0]] = "[0-9]{1,6}"
        pattern = "".join(
            f"(?P<{part[1]}>{fields[part]})" if part in fields else _literal(part) for part in parts
        )
        fraction = f"(?P<f>{_FIELDS['%f']})"
        self._pattern = "(?i)" + whole(pattern.replace(rf"\.{fraction}", rf"(?:\.{fraction})?"))

    def texts(self, cells: pl.Series) -> pl.Series:
        """The cells, with what was lost or added where a date was stored as a number undone."""
        texts = plain_cells(cells)
        if self.width and set(self.letters) <= set("YymdjHMSs"):
            texts = texts.str.replace("^([0-9]+)[.,·]0+$", "${1}")
            if "Y" not in self.text[:2] and not {*"js"} & {*self.letters}:
                texts = texts.zip_with(
                    texts.str.len_bytes() != self.width - 1, texts.str.zfill(self.width)
                )
        return texts

    def fields(self, texts: pl.Series) -> pl.DataFrame:
        found = texts.str.extract_groups(self._pattern).struct.unnest()
        return found.select(pl.col(list(self.letters)).str.to_lowercase())

    def number(self, letter: str, default: int) -> pl.Expr:
        if letter not in self.letters:
            return pl.lit(default, pl.Int64)
        return pl.col(letter).cast(pl.Int64, strict=False)

    def nanoseconds(self) -> pl.Expr:
        """Since midnight."""
        hour = self.number("H", 0)
        if "I" in self.letters:
            hour = self.number("I", 0) % 12 + 12 * pl.col("p").is_in(["pm", "午後"])
        ticks = ((hour * 60 + self.number("M", 0)) * 60 + self.number("S", 0)) * 10**9
        if "f" in self.letters:
            ticks += pl.col("f").str.pad_end(9, "0").cast(pl.Int64).fill_null(0)
        return ticks


def _literal(text: str) -> str:
    escaped = re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", text.replace("%%", "%"))
    return re.sub(r"\s+", r"\\s+", escaped)


class GivenDates(Dates):
    def __init__(self, settings: Settings, format: Format) -> None:
        super().__init__(settings)
        self._format, self._zone = format, settings.timezone
        self._padded = False
        self.zoned = bool({*"zZs"} & {*format.letters})
        if "y" in format.letters and settings.first_year is None:
            self.last_sure_year = 2068

    def study(self, cells: pl.Series) -> Phrase | None:
        if self._unit is None:
            texts = self._format.texts(cells.cast(pl.String))
            fields = self._format.fields(texts if "f" in self._format.letters else texts[:200])
            fine = "f" in fields and fields["f"].str.contains("^[0-9]{6}0*[1-9]").any()
            self._unit = "ns" if fine else "us"
            if "z" in fields:
                self.offsets = set(map(as_offset, fields["z"].drop_nulls().head(200)))
            self._padded = self._format.text == "%Y.%m" and texts.str.contains("[.·]0").any()
        return None

    def _values(self, cells: pl.Series) -> pl.Series:
        format, values = self._format, self._nothing(len(cells))
        texts = format.texts(cells)
        if self._padded:  # As a number, October 2020 is 2020.1.
            texts = texts.str.replace("·", ".", literal=True).str.replace(r"\.1$", ".10")
        if format.letters in ("Ymd", "YmdHM", "YmdHMS"):  # Polars agrees on these, and is quicker.
            values = self._parse(texts, format.text)
            if format.width:
                values = blanked(values, texts.str.len_bytes() != format.width)
        if len(odd := unread(texts, values)):
            values = values.scatter(odd, self._assembled(format.fields(texts.gather(odd))))
        return values

    def _assembled(self, fields: pl.DataFrame) -> pl.Series:
        format, unit = self._format, self._unit or "us"
        year, month = format.number("Y", 1970), format.number("m", 1)
        if "y" in fields:
            year = self._first_year + (format.number("y", 0) - self._first_year) % 100
        if "b" in fields:
            numbers = {name: number for number, name in enumerate(MONTH_NAMES, 1)}
            month = pl.col("b").str.head(3).replace_strict(numbers, default=None)
        day = (year * 10_000 + month * 100 + format.number("d", 1)).cast(pl.String)
        start = day.str.to_datetime("%Y%m%d", time_unit="us", strict=False)
        start += pl.duration(days=format.number("j", 1) - 1)
        start = pl.when(start.dt.year() == year).then(start)
        start += pl.duration(seconds=format.number("s", 0))
        if "z" in fields:
            offsets = {zone: as_offset(zone) for zone in fields["z"].drop_nulls().unique()}
            start -= pl.col("z").replace_strict(offsets, default=None, return_dtype=pl.Duration)
        ticks = format.nanoseconds()
        if unit == "ns":
            start = pl.when(start.dt.year().is_between(1678, 2261)).then(start)
        else:
            ticks = pl.when(ticks % 1000 == 0).then(ticks // 1000)
        moments = start.cast(pl.Datetime(unit)) + ticks.cast(pl.Duration(unit))
        values = fields.select(moments.alias("")).to_series()
        if "Z" in fields and "z" not in fields:
            return self._named(values, fields["Z"].str.to_uppercase())
        return values.dt.replace_time_zone("UTC" if self.zoned else None)

    def _named(self, times: pl.Series, names: pl.Series) -> pl.Series:
        """A name such as CST stands for several offsets, so it must be one of the given zone's."""
        values = blanked(times.dt.replace_time_zone("UTC"), ~names.is_in(["UTC", "GMT", "Z"]))
        for which in ("earliest", "latest") if self._zone else ():
            local = times.dt.replace_time_zone(self._zone, ambiguous=which, non_existent="null")
            named = (local.dt.strftime("%Z") == names).fill_null(value=False)
            values = local.dt.convert_time_zone("UTC").zip_with(named, values)
        return values

    def read(self, cells: pl.Series) -> Parsed:
        values, bad, _ = super().read(cells.cast(pl.String))
        if self._zone and self.zoned and "z" not in self._format.letters:
            values = values.dt.convert_time_zone(self._zone)
        return Parsed(values, bad)

    def fault(self, cell: str) -> Message:
        fields = self._format.fields(pl.Series([plain(cell)]))
        return say.WHICH_ZONE if "Z" in fields and fields["Z"][0] else say.NOT_A_DATE


class GivenClocks(Clocks):
    def __init__(self, settings: Settings, format: Format) -> None:
        super().__init__(settings)
        self._format = format

    def study(self, cells: pl.Series) -> Phrase | None:
        return None

    def read(self, cells: pl.Series) -> Parsed:
        cells = self._without_na(cells.cast(pl.String))
        fields = self._format.fields(self._format.texts(cells))
        values = fields.select(self._format.nanoseconds().cast(pl.Duration("ns"))).to_series()
        return Parsed(values, bad_cells(cells, values))


class Serials(Numbers):
    """A spreadsheet's dates without their format: days from 1899-12-30, to the millisecond."""

    def read(self, cells: pl.Series) -> Parsed:
        days, bad, _ = super().read(cells)
        milliseconds = ((days.cast(pl.Float64) - _SERIAL_OF_EPOCH) * 86_400_000).round()
        ticks = (milliseconds * 1000).cast(pl.Int64, strict=False)
        return Parsed(ticks.cast(pl.Datetime("us")), bad)
