"""JSON that any parser reads: null stands for a number that is undefined or infinite."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence

lazy import polars as pl
lazy import polars.selectors as cs

import leastline as ll
from leastline.cli.csv_output import PIECE_ROWS, with_tests
from leastline.cli.options import STDOUT
from leastline.cli.questions import Outcome


def print_json(outcomes: Sequence[Outcome], level: float, sheet: Mapping[str, str]) -> None:
    """An indented object for each y or, of many lines, a list with one to a line."""
    objects, frames = [], []
    for outcome in outcomes:
        answers = {kind: table.records(utc=True) for kind, table in outcome.answers.items()}
        if isinstance(outcome.lines, ll.Fit):
            asked = {
                kind: [{name: column[0] for name, column in fields.items()} for fields in each]
                for kind, each in answers.items()
            }
            objects.append({**outcome.lines.to_dict(level), **sheet, **asked, **outcome.tests})
        else:
            nested = {kind: _listed(each) for kind, each in answers.items()}
            frame = with_tests(outcome.lines.records(level), outcome.tests)
            frames.append(frame.with_columns(**nested).with_columns(_times_as_text()))
    pieces = _row_by_row(frames) if frames else [_indented(objects if objects[1:] else objects[0])]
    ll.Output(STDOUT, "JSON").write(piece.encode() for piece in pieces)


def _indented(value: object) -> str:
    return json.dumps(_finite(value), ensure_ascii=False, indent=2, allow_nan=False) + "\n"


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _row_by_row(frames: list[pl.DataFrame]) -> Iterator[str]:
    frame = pl.concat(frames, how="diagonal_relaxed")
    yield "[\n"
    for start in range(0, len(frame), PIECE_ROWS):
        text = frame.slice(start, PIECE_ROWS).write_ndjson().replace("\n", ",\n")
        yield text if start + PIECE_ROWS < len(frame) else text[:-2] + "\n"
    yield "]\n"


def _listed(records: list[dict[str, list[object]]]) -> pl.Expr:
    """For each line, a list of its answers, in which a field may be null for only some."""
    answers = [pl.DataFrame(fields, strict=False) for fields in records]
    alike = pl.concat(answers, how="vertical_relaxed").iter_slices(len(answers[0]))
    return pl.concat_list([answer.to_struct() for answer in alike])


def _times_as_text() -> list[pl.Expr]:
    """Times are in UTC, with no fraction unless they have one: the form that jq reads."""
    times = cs.datetime().dt.convert_time_zone("UTC").dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ")
    return [times, (cs.temporal() - cs.datetime()).dt.to_string("iso:strict")]
