"""`leastline fit`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import leastline as ll
from leastline.cli.arguments import Option
from leastline.cli.checks import Checks
from leastline.cli.line_output import print_line, print_lines
from leastline.cli.merge_command import SaveSums, fit_and_save
from leastline.cli.options import Display, Format, Model
from leastline.cli.output import STDOUT, write_csv
from leastline.cli.plotting import Plotting
from leastline.cli.questions import Questions
from leastline.cli.reading import Source, after_fitting
from leastline.cli.unknowns import unknowns
from leastline.errors import InputError
from leastline.messages import Message, cluster, comparison, many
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
    if compare and not by:
        raise InputError(comparison.NEEDS_BY())
    if by:
        for_one = {"--detection-limits": checks.detection_limits, "--save-sums": sums_path}
        _refuse(for_rows | for_one | {"--plot-kind": plotting.plot_kind != "fit"}, many.NOT_WITH_BY)
    if scheduler is not None:
        _refuse(for_rows | {"--save-unknowns": unknowns_path}, cluster.NOT_ON_A_CLUSTER)
    asking = questions.inverse, questions.crossing, compare, unknowns_path
    needs_rows = any([*for_rows.values(), *asking, plotting.needs_rows and not by])
    keep_pipe = needs_rows or model.stderr != "classical"
    with source.opened(display, keep_pipe=keep_pipe, scheduler=scheduler) as data:
        plotting.check(data.paths)
        tables = residuals, sums_path, unknowns_path
        named = [path for path in (*tables, plotting.plot) if path is not None]
        if len({Path(path).resolve() for path in named}) < len(named):
            raise InputError(say.SAME_OUTPUT())
        rows = None if residuals is None else ll.Output(residuals, "CSV", data.paths)
        saved = None if sums_path is None else ll.Output(sums_path, "JSON", data.paths)
        found = None if unknowns_path is None else ll.Output(unknowns_path, "CSV", data.paths)

        def save(lines: "ll.Fit | ll.Fits") -> None:
            if found is not None:
                table = unknowns(
                    lines, data, model.weights or model.sigma, questions, display.level
                )
                write_csv([table], found)
            plotting.save(lines, display)

        if by:
            fits = ll.fit_groups(source.x, source.y, by, data=data, **model.keywords)
            after_fitting(fits, data, model, display)
            answers = questions.answered(fits, data.read_x, model, display.level)
            save(fits)
            if STDOUT not in tables:
                print_lines(fits, answers, format, display, compare=compare)
            return
        line = partial(ll.fit, source.x, source.y, data=data, **model.keywords)
        if (result := fit_and_save(line, model.per, saved, display)) is None:
            return
        answers = questions.answered(result, data.read_x, model, display.level)
        checked = checks.of(result, questions.replicates)
        if rows is not None:
            write_csv(ll.residual_frames(result), rows)
        save(result)
        if STDOUT not in tables:
            print_line(result, answers, checked, format, display, data.sheets)


def _refuse(options: dict[str, object], words: Message) -> None:
    for option in filter(options.get, options):
        raise InputError(words(option=option))
