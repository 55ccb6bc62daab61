"""A formula over a table's columns: what its names mean, what it is called, and its rows."""

import difflib
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import NDArray

from leastline.errors import InputError
from leastline.inputs.column import Column, Floats, row_index
from leastline.inputs.convert import as_column
from leastline.inputs.formulas.clock import iso_parts
from leastline.inputs.formulas.parser import MAX_LENGTH, is_constant, parse
from leastline.inputs.formulas.rowwise import BoundFormula, Truths
from leastline.inputs.formulas.strings import is_text
from leastline.inputs.formulas.tree import (
    CONDITIONS,
    DATE_FUNCTIONS,
    MistakeError,
    Node,
    pointing,
    value_of,
)
from leastline.inputs.names import answering, comparable, narrow, nearest
from leastline.kernels.pool import LONG_PIECE_ROWS, in_parallel, spans
from leastline.messages import Phrase
from leastline.messages import formulas as say
from leastline.messages.text import listed, quoted, split_unit

Role = Literal["x", "y", "by", "on", "weights", "sigma", "where"]
Use = Literal["number", "date", "text"]  # A "number" may turn out a time, as in `end - start`.

_SIGNS = re.compile(r"[-+*/^(`=<>−×÷]|^[\d.]+ ?[A-Za-z]")
# Units that count from a zero of their own, so that adding a number may give another unit.
_WITH_ORIGIN = re.compile(
    r"(?i)[°º度]|^(?:[KCF]|o[CF]|dB\w+|psi[ag]|bar[ag]|M?JD)$|deg|kelvin|celsius|fahrenheit"
    r"|\b(?:BP|AD|CE|BCE?|since|m?[ab]\.?m?s\.?l)\b"
)


@dataclass(frozen=True)
class Formula:
    text: str
    role: Role
    tree: Node
    uses: dict[str, Use]  # The table's columns that it needs.
    fitted: frozenset[str]  # Which of the fitted "x" and "y" it needs.
    label: str
    unit: str | None

    @cached_property
    def counts_rows(self) -> bool:
        return any(node.op == "row" for node in self.tree.walk())

    @cached_property
    def _makes_dates(self) -> bool:
        return any(node.op in DATE_FUNCTIONS for node in self.tree.walk())

    @property
    def name(self) -> str:
        """Its label, with its unit as a header would have it."""
        return f"{self.label} ({self.unit})" if self.unit else self.label

    def spelling_out(self, formulas: Mapping[str, Formula]) -> Formula:
        """With the formulas of x and y in their places, to be worked out only where they matter."""

        def spelled(node: Node, at: int | None) -> Node:
            if node.op == "fitted" and node.value in formulas:
                return spelled(formulas[node.value].tree, node.at)
            args = tuple(spelled(arg, at) for arg in node.args)
            return replace(node, args=args, at=node.at if at is None else at)

        if self.fitted.isdisjoint(formulas):
            return self
        with pointing(self.text):
            tree = spelled(self.tree, None)
            return replace(self, tree=tree, uses=_uses(tree), fitted=self.fitted - {*formulas})

    def bound(
        self,
        columns: Mapping[str, Any],
        numbers: range | NDArray[np.int64],
        *,
        fitted: Mapping[str, Column] | None = None,
        typed: Collection[str] = (),
        locate: Callable[[int], Phrase] = row_index,
    ) -> BoundFormula:
        """The formula on one batch, whose rows have these `numbers` as `row` counts them.

        The `typed` columns hold decimals as they were written, even if stored as floats or
        integers. `locate` names a row by its index in the batch.
        """
        held: dict[tuple[str, str], Any] = {}
        for name in self.uses:
            values = columns[name]
            values = values if is_text(values) else as_column(values, self.role, name, locate)
            held["name", name] = values
        held |= {("fitted", name): (fitted or {})[name] for name in self.fitted}
        rounded = self.role in ("weights", "sigma")
        return BoundFormula(self.text, self.tree, held, numbers, locate, typed, rounded)

    def column(self, batch: BoundFormula) -> Column:
        """The values. Floats are worked out when they are read, and exact values at once."""
        rows = range(len(batch.numbers))
        column = Column(self.role, len(rows), batch.fetch, self.name, locate=batch.locate)
        column.computed = True
        numbers = all(getattr(used, "kind", "") == "number" for used in batch.columns.values())
        if (batch.rounded and numbers and not self._makes_dates) or not (
            form := batch.values(range(0))
        ).exact:
            return column
        parts = [batch.values(rows[part]) for part in spans(len(rows), LONG_PIECE_ROWS)] or [form]
        dtype = None if all(part.data.dtype == np.int64 for part in parts) else object
        data, gaps = np.concatenate([part.data for part in parts], dtype=dtype), None
        if any(part.gaps is not None for part in parts):
            each = [np.zeros(len(p.data), bool) if p.gaps is None else p.gaps for p in parts]
            gaps = np.concatenate(each)
        column = replace(column, kind=form.kind, tick=form.tick, zone=form.zone)
        return replace(column, rational=dtype is object).holding(data, gaps)

    def keeps(self, batch: BoundFormula, *, negated: bool = False) -> Truths:
        """The rows for which a condition holds."""
        rows, kept = range(len(batch.numbers)), np.empty(len(batch.numbers), bool)

        def fill(span: slice) -> None:
            with pointing(self.text):
                kept[span] = batch.holds(self.tree, rows[span], None, negated=negated)

        in_parallel(fill, spans(len(rows), LONG_PIECE_ROWS))
        return kept


@lru_cache(64)
def formula_for(argument: str, text: str, names: tuple[str, ...]) -> Formula | None:
    """As `parse_formula`; but None for what is rather a mistyped name than a faulty formula."""
    role = cast(Role, argument.partition("[")[0])
    try:
        return parse_formula(text, names, role)
    except InputError:
        quantity, unit = split_unit(narrow(text))
        call = unit and (quantity.lower() in DATE_FUNCTIONS or answering(unit, names))
        if role == "where" or call or _SIGNS.search(quantity) or answering(text, names):
            raise
        return None


def parse_formula(text: str, names: Sequence[str], role: Role) -> Formula:
    """What `text` asks of a table with these columns. It may be just the name of one."""
    with pointing(text):
        whole = None if role == "where" or len(text) > MAX_LENGTH else _column(text, names, 0)
        if whole is not None:
            tree = Node("name", value=whole)
        else:
            if role != "where" and len(text) <= MAX_LENGTH:
                _refuse_near_miss(text, names)
            tree = _folded(parse(text, partial(_leaf, names, role)))
        if (tree.op in CONDITIONS) != (role == "where"):
            wrong = say.NO_CONDITION if role == "where" else say.STRAY_CONDITION
            raise MistakeError(tree.at, wrong())
        uses, leaves = _uses(tree), list(tree.walk())
        if role in ("x", "y", "by", "on") and not uses and all(n.op != "row" for n in leaves):
            raise MistakeError(0, say.NO_COLUMN_USED(hint=_hint(text, names)))
    fitted = frozenset(node.value for node in leaves if node.op == "fitted")
    label = re.sub("[`｀](.*?)[`｀]", lambda name: _in_label(name[1]), text.strip())
    label = split_unit(tree.value)[0] if tree.op == "name" else label
    return Formula(text, role, tree, uses, fitted, label, _unit(tree))


def rule_for(argument: str, given: object) -> Formula | None:
    """Weights that follow from x and y alone, such as "1/x"; None for values or a name."""
    is_text = argument in ("weights", "sigma") and isinstance(given, str)
    formula = formula_for(argument, given, ()) if is_text else None
    return None if formula is None or formula.counts_rows else formula


def ruled(rule: Formula, fitted: Mapping[str, Column]) -> Column:
    """The rule's value for each row of these columns, before any logarithm."""
    first = next(iter(fitted.values()))
    return rule.column(rule.bound({}, range(first.length), fitted=fitted, locate=first.locate))


def ruled_at(rule: Formula, points: Mapping[str, Floats]) -> Floats:
    """The same for new points, which broadcast. It is NaN where it is not a positive number."""
    arrays = np.broadcast_arrays(*points.values())
    shape = arrays[0].shape if arrays else ()
    fitted = {name: as_column(a.ravel(), name) for name, a in zip(points, arrays, strict=True)}
    batch = rule.bound({}, range(int(np.prod(shape))), fitted=fitted)
    batch.lenient = True
    values = rule.column(batch).floats().reshape(shape)
    return np.where((values > 0) & (values < np.inf), values, np.nan)


def _in_label(name: str) -> str:
    """A column without its unit, in brackets if it could be misread: (T / s)², and not T / s²."""
    quantity = split_unit(name)[0]
    return f"({quantity})" if re.search(r"[-+*/^]| \d+$|^[\d.]+$", quantity) else quantity


def _column(asked: str, names: Sequence[str], at: int) -> str | None:
    found = list(dict.fromkeys(names[k] for k in answering(asked, names)))
    if len(found) > 1:
        raise MistakeError(at, say.SEVERAL_COLUMNS(name=quoted(asked), names=listed(found)))
    return found[0] if found else None


def _leaf(names: Sequence[str], role: Role, name: str, at: int) -> Node:
    word = narrow(name)
    alias = word in ("x", "y") and role in ("weights", "sigma", "where")
    if (not alias or role == "where") and (column := _column(name.strip("`"), names, at)):
        return Node("name", value=column, at=at)
    if alias:
        return Node("fitted", value=word, at=at)
    if (word := word.lower().replace("π", "pi")) in ("row", "pi"):
        return Node(word, at=at)
    if word in ("true", "false") and role == "where":
        return Node("truth", value=Fraction(word == "true"), at=at)
    hint = _hint(name.strip("`"), names)
    problem = say.NO_COLUMN(name=quoted(name.strip("`")), hint=hint)
    raise MistakeError(at, say.MAYBE_TEXT(problem=problem) if role == "where" else problem)


def _hint(asked: str, names: Sequence[str]) -> Phrase:
    close = nearest(asked, names)
    return say.NEAREST(name=quoted(close)) if close else say.COLUMNS(names=listed(names))


def _refuse_near_miss(text: str, names: Sequence[str]) -> None:
    """Stops at what looks like a header with a slip in it. Backticks show that it is not one."""
    asked = comparable(text).replace(" ", "")
    over = re.fullmatch(r"(\w+/)[^\W\d]\w*", asked)  # A quantity over its unit.
    for name in names if "`" not in asked else ():
        header = comparable(split_unit(name)[0]).replace(" ", "")
        alike = asked.replace("-", "_") == header.replace("-", "_")
        if re.search(r"[-+*/^(]", header) and len(asked) < 2 * len(header):
            alike |= difflib.SequenceMatcher(None, asked, header).ratio() >= 0.8
        if alike or (over and header.startswith(over[1])):
            raise MistakeError(0, say.RESEMBLES(name=quoted(name)))


def _folded(node: Node) -> Node:
    if is_constant(node) and node.op != "truth":
        return Node("number", value=value_of(node, {}), at=node.at)
    return replace(node, args=tuple(map(_folded, node.args)))


def _uses(tree: Node) -> dict[str, Use]:
    uses: dict[str, Use] = {}
    for node in Node("", (tree,)).walk():
        texts = [arg.value for arg in node.args if arg.op == "text"]
        use: Use = "date" if texts or node.op in DATE_FUNCTIONS[:-1] else "number"
        truths = any(arg.op == "truth" for arg in node.args)  # A text file has them as words.
        if node.op in ("==", "!=", "in") and (truths or not all(map(iso_parts, texts))):
            use = "text"
        for arg in (arg for arg in node.args if arg.op == "name"):
            both = {use, uses.get(arg.value, use)}
            if both == {"text", "number"}:
                raise MistakeError(arg.at, say.TEXT_COLUMN(name=quoted(arg.value)))
            uses[arg.value] = "text" if "text" in both else "date" if "date" in both else use
    return uses


def _unit(node: Node) -> str | None:
    """None unless certain. A constant factor may convert: t/60 is not in t's unit."""
    if not node.args:
        return split_unit(node.value)[1] if node.op == "name" else None
    units, constants = [_unit(arg) for arg in node.args], [arg.value for arg in node.args]
    u, v = units[0], units[-1]
    if node.op in ("neg", "abs") or (node.op in ("+", "-") and u == v):
        return u
    if node.op in ("+", "-") and any(arg.op == "number" for arg in node.args):
        return None if _WITH_ORIGIN.search(narrow(u or v or "")) else u or v
    u, v = (unit if unit and unit.isalpha() else None for unit in (u, v))
    if node.op == "^" and u and constants[1] in (2, 3):
        return u + "²³"[int(constants[1]) - 2]
    if node.op == "/" and v and u != v and (u or constants[0] == 1):
        return f"{u or 1}/{v}"
    return (f"{u}²" if u == v else f"{u}·{v}") if node.op == "*" and u and v else None
