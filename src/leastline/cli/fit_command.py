"""`leastline fit`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import leastline as ll
from leastline.cli.arguments import Option, UsageError
from leastline.cli.csv_output import write_csv
from leastline.cli.line_output import print_outcomes
from leastline.cli.merge_command import SaveSums, fit_and_save
from leastline.cli.options import STDOUT, Display, Format, Model, Plotting
from leastline.cli.questions import Checks, Outcome, Questions
from leastline.cli.reading import Source, after_fitting
from leastline.cli.unknowns import unknowns
from leastline.errors import InputError
from leastline.messages import Message, cluster, comparison_words, many
from leastline.messages import cli as say


def fit(
    source: Source,
    model: Model,
    display: Display,
    plotting: Plotting,
    questions: Questions,
    checks: Checks,
    by: list[str] | None = None,
    *,
    compare: bool = False,
    format: Format = "text",
    residuals: str | None = None,
    unknowns_path: Annotated[str | None, Option(("--save-unknowns",))] = None,
    sums_path: SaveSums = None,
    scheduler: str | None = None,
) -> None:
    """Fit a straight line to two columns of a table."""
    for_rows: dict[str, object] = {
        "--residuals": residuals,
        "--diagnose": checks.diagnose,
        "--lack-of-fit": checks.lack_of_fit,
        "--plot-kind": plotting.plot_kind not in ("fit", "loss"),
    }
    files = {"--residuals": residuals, "--save-sums": sums_path, "--save-unknowns": unknowns_path}
    if len(source.ys) > 1:
        for option in filter(files.get, files):
            raise UsageError(say.FOR_ONE_Y(option=option))
    elif compare and not by:
        raise InputError(comparison_words.NEEDS_BY())
    if by:
        for_one = {"--detection-limits": checks.detection_limits, "--save-sums": sums_path}
        _refuse(for_rows | for_one | {"--plot-kind": plotting.plot_kind != "fit"}, many.NOT_WITH_BY)
    if scheduler is not None:
        _refuse(for_rows | {"--save-unknowns": unknowns_path}, cluster.NOT_ON_A_CLUSTER)
    draws_rows = plotting.plot is not None and plotting.plot_kind != "loss" and not by
    asking = questions.inverse, questions.crossing, compare, unknowns_path, draws_rows
    keep_pipe = any([*for_rows.values(), *asking]) or model.stderr != "classical"
    prints, lang = STDOUT not in files.values(), display.language
    with source.opened(display, keep_pipe=keep_pipe, scheduler=scheduler) as data:
        plotting.check(data.paths)
        named = [path for path in (*files.values(), plotting.plot) if path is not None]
        if len({Path(path).resolve() for path in named}) < len(named):
            raise InputError(say.SAME_OUTPUT())
        rows = None if residuals is None else ll.Output(residuals, "CSV", data.paths)
        saved = None if sums_path is None else ll.Output(sums_path, "JSON", data.paths)
        found = None if unknowns_path is None else ll.Output(unknowns_path, "CSV", data.paths)
        x = source.x_in(data, model, by or ())

        def outcome_for(y: str | None) -> Outcome | None:
            lines: ll.Fit | ll.Fits | None
            if by:
                lines = ll.fit_groups(x, y, by, data=data, **model.keywords)
                after_fitting(lines, data, model, display)
            else:
                line = partial(ll.fit, x, y, data=data, **model.keywords)
                if (lines := fit_and_save(line, model.per, saved, display)) is None:
                    return None
            outcome = questions.answered(lines, data.read_x, model, display.level)
            checks.add_to(outcome, questions.replicates, lang, unasked=prints and format == "text")
            if compare and isinstance(lines, ll.Fits):
                _compare(lines, [outcome], display)
            if rows is not None and isinstance(lines, ll.Fit):
                write_csv(ll.residual_frames(lines), rows)
            if found is not None:
                rule = model.weights or model.sigma
                write_csv([unknowns(lines, data, rule, questions, display.level)], found)
            return outcome

        if not (outcomes := list(filter(None, source.for_each_y(outcome_for)))):
            return
        if compare and not by:
            _compare(ll.fit_along(x, source.ys, data=data, **model.keywords), outcomes, display)
        plotting.save([outcome.lines for outcome in outcomes], display)
        if prints:
            print_outcomes(outcomes, format, display, {} if by else data.sheets)


def _compare(lines: ll.Fits, outcomes: list[Outcome], display: Display) -> None:
    """Each outcome gets the comparison's fields, and the last its words."""
    comparison = ll.compare(lines)
    for outcome in outcomes:
        outcome.tests["comparison"] = comparison.to_dict()
    outcomes[-1].verdicts.append(comparison.summary(display.lang, display.digits))


def _refuse(options: dict[str, object], words: Message) -> None:
    for option in filter(options.get, options):
        raise InputError(words(option=option))
