"""A formula's values and a condition's truth, for one cache-sized piece of rows at a time."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from leastline.inputs.column import ONE, Column, Kind, Stored
from leastline.inputs.formulas import clock, strings
from leastline.inputs.formulas.tree import (
    COMPARISONS,
    DATE_FUNCTIONS,
    LARGEST,
    RATIONAL,
    MistakeError,
    Node,
    cause,
    in_floats,
    pointing,
)
from leastline.inputs.ticks import times_of
from leastline.kernels.pool import LONG_PIECE_ROWS, spans
from leastline.messages import Phrase, inputs
from leastline.messages import formulas as say
from leastline.messages.text import quoted

Truths = NDArray[np.bool_]

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_WORDS = "text", "truth"
_TRUTHS = {1: ["true", "True", "TRUE", "1", "1.0"], 0: ["false", "False", "FALSE", "0", "0.0"]}
_TIME_SUMS: dict[tuple[str, str, str], Kind] = {
    ("date", "-", "date"): "duration", ("duration", "+", "date"): "date",
    ("date", "+", "duration"): "date", ("duration", "+", "duration"): "duration",
    ("date", "-", "duration"): "date", ("duration", "-", "duration"): "duration",
}  # fmt: skip


class Operand(NamedTuple):
    """Floats with NaN for what is missing, or exact numbers with `gaps`; or one constant."""

    data: Any
    gaps: Truths | None = None
    typed: bool = False  # Whether fractions are to stay exact, and not just whole numbers.
    kind: Kind = "number"
    tick: Fraction = ONE
    zone: str | None = None

    @property
    def exact(self) -> bool:
        return isinstance(self.data, Fraction) or np.asarray(self.data).dtype.kind != "f"

    def floats(self) -> Any:
        if not isinstance(self.data, np.ndarray):
            return np.float64(self.data)
        floats = self.data.astype(np.float64, copy=False)
        return floats if self.gaps is None else np.where(self.gaps, np.nan, floats)


@dataclass
class BoundFormula:
    """A tree with one batch's columns. `live` marks the rows where an undefined step matters."""

    text: str
    tree: Node
    columns: Mapping[tuple[str, str], Any]  # By a leaf's `op` and `value`: a `Column`, or text.
    numbers: range | NDArray[np.int64]
    locate: Callable[[int], Phrase]
    typed: Collection[str]
    rounded: bool
    lenient: bool = False  # Whether an undefined step gives NaN, in place of an error.

    def fetch(self, rows: slice) -> Stored:
        """The values of a formula whose result is float64."""
        span = range(len(self.numbers))[rows]
        if len(span) <= LONG_PIECE_ROWS and span.step == 1:
            return self.values(span).floats(), None
        if span.step != 1:
            return self.fetch(slice(None))[0][rows], None
        floats = np.empty(len(span))
        for part in spans(len(span), LONG_PIECE_ROWS):
            floats[part] = self.values(span[part]).floats()
        return floats, None

    def values(self, rows: range) -> Operand:
        with pointing(self.text):
            value = self._value(self.tree, rows, None)
        return value if np.ndim(value.data) else Operand(np.full(len(rows), float(value.data)))

    def holds(self, node: Node, rows: range, live: Truths | None, *, negated: bool) -> Truths:
        """`not` is handed down to the comparisons, so that a missing value fails either way."""
        if node.op == "not":
            return self.holds(node.args[0], rows, live, negated=not negated)
        if node.op in ("and", "or"):
            both = (node.op == "and") != negated
            first = self.holds(node.args[0], rows, live, negated=negated)
            still = first if both else ~first
            still = still if live is None else still & live
            second = self.holds(node.args[1], rows, still, negated=negated)
            return first & second if both else first | second
        left, *others = node.args[::-1] if node.args[0].op in _WORDS else node.args
        text = self.columns.get((left.op, left.value))
        if text is not None and not isinstance(text, Column):
            if node.op not in ("==", "!=", "in") or any(n.op not in _WORDS for n in others):
                raise MistakeError(node.at, say.TEXT_COLUMN(name=quoted(left.value)))
            texts = [word for n in others for word in _TRUTHS.get(n.value, [n.value])]
            part = getattr(text, "iloc", text)[rows.start : rows.stop]
            return strings.among(part, texts, negated=negated != (node.op == "!="))
        op = "==" if node.op == "in" else node.op
        op = _OPPOSITE[op] if negated else op
        pairs = ((node.args[0], other) for other in node.args[1:])
        each = (self._compared(Node(op, pair, at=node.at), rows, live) for pair in pairs)
        return reduce(np.logical_and if negated else np.logical_or, each)

    def _compared(self, node: Node, rows: range, live: Truths | None) -> Truths:
        if any(arg.op == "text" for arg in node.args):
            # A batch that holds nothing in a column cannot say that the column is text.
            other = self._value(min(node.args, key=lambda arg: arg.op == "text"), rows, live)
            if other.kind == "number" and np.isnan(other.floats()).all():
                return np.zeros(len(rows), bool)
        u, v = self._operands(node, rows, live)
        if u.kind != v.kind:
            raise MistakeError(node.at, say.UNLIKE_KINDS())
        op, compare = node.op, COMPARISONS[node.op]
        if u.exact and v.exact:
            a, b, gaps = u.data, v.data, _gaps([u, v])
            if isinstance(a, Fraction):
                a, b, op = b, a, op.translate(str.maketrans("<>", "><"))
            if isinstance(b, Fraction) and np.asarray(a).dtype.kind == "i":
                whole = math.ceil(b) if op in ("<", ">=") else math.floor(b)
                b = 2**63 if op in ("==", "!=") and whole != b else whole
            truths = COMPARISONS[op](a, b)
            truths = truths if gaps is None else truths & ~gaps
        else:
            # A constant is rounded as the column was, so that 0.1 equals float32's 0.1.
            a, b = (
                float(w.data) if not np.ndim(w.data) else w.floats() if w.exact else w.data
                for w in (u, v)
            )
            truths = (a < b) | (a > b) if op == "!=" else compare(a, b)
        return truths if np.ndim(truths) else np.full(len(rows), truths)

    def _value(self, node: Node, rows: range, live: Truths | None) -> Operand:
        if not node.args:
            return self._leaf(node, slice(rows.start, rows.stop))
        column = self.columns.get((node.args[0].op, node.args[0].value))
        if node.op in ("year", "month") and isinstance(column, Column) and column.calendar:
            dates = times_of(column.taken(slice(rows.start, rows.stop)))
            parts = np.array([getattr(date, node.op, 0) for date in dates], np.int64)
            return Operand(parts, np.array([date is None for date in dates], bool))
        args = self._operands(node, rows, live)
        u, v = args[0], args[-1]
        if node.op in DATE_FUNCTIONS and node.op != "date":
            if u.kind != "date":
                raise MistakeError(node.at, say.NEEDS_DATE(function=node.op))
            ratio = u.tick * clock.DAY
            seconds = _exactly("*", [u, Operand(Fraction(ratio.numerator))]) // ratio.denominator
            return Operand(clock.part_of(node.op, seconds.astype(np.int64), u.zone), u.gaps)
        if any(arg.kind != "number" for arg in args):
            if (kind := _TIME_SUMS.get((u.kind, node.op, v.kind))) is None:
                raise MistakeError(
                    node.at, say.TIME_AS_WEIGHT() if self.rounded else say.TIME_ARITHMETIC()
                )
            zone = (u.zone or v.zone) if kind == "date" else None
            return Operand(_exactly(node.op, args), _gaps(args), kind=kind, tick=u.tick, zone=zone)
        typed = any(arg.typed for arg in args)
        if _stays_exact(node.op, args, typed=typed):
            data, gaps = _exactly(node.op, args), _gaps(args)
            if data.dtype.kind == "O" and (huge := abs(data) > LARGEST).any():
                wrong = huge if gaps is None else huge & ~gaps
                self._refuse(node, rows, wrong, live, lambda _: say.OVERFLOW())
                data[huge] = 0
            return Operand(data, gaps, typed)
        return self._in_floats(node, [arg.floats() for arg in args], rows, live)

    def _in_floats(self, node: Node, args: list[Any], rows: range, live: Truths | None) -> Operand:
        def row(index: int) -> list[float]:
            return [float(arg[index] if arg.ndim else arg) for arg in args]

        def missing() -> Any:
            return reduce(np.logical_or, map(np.isnan, args))

        if node.op == "date":
            args = [np.broadcast_to(arg, len(rows)) for arg in [*args, 1.0][:3]]
            days, real = clock.from_calendar(*args)
            self._refuse(node, rows, ~(real | missing()), live, lambda i: say.NO_DATE(ymd=row(i)))
            return Operand(days, None if real.all() else ~real, kind="date")
        result = in_floats(node.op, args)
        if not np.isfinite(result).all():
            finite = reduce(np.logical_and, map(np.isfinite, args))
            wrong = (np.isinf(result) & finite) | (np.isnan(result) & ~missing())
            self._refuse(node, rows, wrong, live, lambda i: cause(node.op, row(i)))
            result = np.where(wrong, np.nan, result)
        return Operand(result)

    def _refuse(
        self, node: Node, rows: range, bad: Any, live: Truths | None, why: Callable[[int], Phrase]
    ) -> None:
        if not self.lenient and (bad := bad if live is None else bad & live).any():
            index = int(bad.argmax())
            place = self.locate(rows[index])
            raise MistakeError(node.at, say.IN_ROW(place=place, problem=why(index)))

    def _operands(self, node: Node, rows: range, live: Truths | None) -> list[Operand]:
        """The values under a node, with ISO strings read and times brought to one tick."""
        known = [self._value(arg, rows, live) for arg in node.args if arg.op != "text"]
        if len(known) < len(node.args):
            text = next(arg for arg in node.args if arg.op == "text")
            if len(node.args) != 2 or not known or known[0].kind != "date":
                raise MistakeError(text.at, say.STRAY_TEXT())
            days, tick = clock.days_of(text, known[0].zone), known[0].tick
            ticks = (Fraction(1, clock.DAY * 1000**n) for n in range(4))
            tick = next(t for t in (tick, *ticks) if not days % t)
            moment = known[0]._replace(data=days / tick, gaps=None, tick=tick)
            known.insert(node.args.index(text), moment)
        if len(known) != 2 or "number" in (known[0].kind, known[1].kind):
            return known
        u, v = known
        if u.kind == v.kind == "date" and (u.zone is None) != (v.zone is None):
            raise MistakeError(node.at, say.MIXED_ZONES())
        tick = u.tick / (u.tick / v.tick).numerator
        return [
            w._replace(data=_exactly("*", [w, Operand(w.tick / tick)]), tick=tick) for w in known
        ]

    def _leaf(self, node: Node, rows: slice) -> Operand:
        if node.op in ("number", "truth"):
            return Operand(node.value)
        if node.op == "text":
            raise MistakeError(node.at, say.STRAY_TEXT())
        if node.op == "row":
            part = self.numbers[rows]
            data = np.arange(part.start, part.stop) if isinstance(part, range) else part
            return Operand(data.astype(float if self.rounded else np.int64), None, bool(self.typed))
        column = self.columns[node.op, node.value]
        if not isinstance(column, Column):
            raise MistakeError(node.at, say.TEXT_COLUMN(name=quoted(node.value)))
        if column.calendar is not None:
            unusable = inputs.CALENDAR_NOT_HERE(column=quoted(node.value), calendar=column.calendar)
            raise MistakeError(node.at, unusable)
        data, gaps = column.fetch(rows)
        if self.rounded and column.kind == "number":
            return Operand(Operand(data, gaps).floats())
        typed = column.rational or node.value in self.typed
        if typed and data.dtype.kind in "fO" and not np.isinf(data.astype(float)).any():
            exact = column.exact(rows)
            data = np.array([value or 0 for value in exact], object)
            gaps = np.array([value is None for value in exact], bool)
        elif data.dtype.kind in "fO":
            data = data.astype(float) if data.dtype.kind == "O" else data
            data, gaps = data if gaps is None else np.where(gaps, np.nan, data), None
        else:
            data = data if gaps is None else np.where(gaps, 0, data)
            wide = data.dtype.kind == "u" and int(data.max(initial=0)) >= 2**63
            data = data.astype(object if wide else np.int64, copy=False)
        return Operand(data, gaps, typed, column.kind, column.tick, column.zone)


def _gaps(args: list[Operand]) -> Truths | None:
    gaps = [arg.gaps for arg in args if arg.gaps is not None]
    return reduce(np.logical_or, gaps) if gaps else None


def _stays_exact(op: str, args: list[Operand], *, typed: bool) -> bool:
    if op not in RATIONAL or not all(arg.exact for arg in args):
        return False
    last = args[-1].data
    if op == "/":
        return typed and isinstance(last, Fraction) and last != 0
    if op == "^":
        return isinstance(last, Fraction) and last.denominator == 1 and last > 0
    return typed or all(getattr(arg.data, "denominator", 1) == 1 for arg in args)


def _exactly(op: str, args: list[Operand]) -> Any:
    """In int64 where no result can wrap, and otherwise on Python's integers and fractions."""
    data = [arg.data for arg in args]
    if op == "*" and isinstance(data[1], Fraction) and data[1] == 1:
        return data[0]
    if not any(isinstance(d, np.ndarray) for d in data):
        return RATIONAL[op](*data)
    data = [int(d) if op != "/" and getattr(d, "denominator", 0) == 1 else d for d in data]
    if all(np.asarray(d).dtype.kind == "i" for d in data):
        sizes = [max(1, int(np.max(d, initial=0)), -int(np.min(d, initial=0))) for d in data]
        if (RATIONAL[op](*sizes) if op in ("*", "^") else sum(sizes)) < 2**63:
            return RATIONAL[op](*data)
    return RATIONAL[op](*(d.astype(object) if isinstance(d, np.ndarray) else d for d in data))
