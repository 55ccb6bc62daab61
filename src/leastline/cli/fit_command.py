"""`leastline fit`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from leastline.cli.checks import Checks
from leastline.cli.line_output import print_line, print_lines
from leastline.cli.merge_command import SaveSums, fit_or_note, save_sums
from leastline.cli.options import Display, Format, Model, check_per, output_option
from leastline.cli.output import STDOUT, write_csv
from leastline.cli.plotting import Plotting, plot_lines
from leastline.cli.questions import Questions
from leastline.cli.reading import Opened, Source, opened
from leastline.cli.residual_rows import residual_frames
from leastline.errors import InputError
from leastline.files.settings import EXACT_ROWS
from leastline.fitting.single import fit_summed
from leastline.fitting.sums import Sums
from leastline.messages import Message, cluster, many
from leastline.messages import cli as say
from leastline.present.choices import check_name


def fit(
    source: Source,
    model: Model,
    display: Display,
    plotting: Plotting,
    questions: Questions,
    checks: Checks,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COL", help="Fit a line for each value of this column. Repeatable."),
    ] = None,
    format: Annotated[Format, output_option(help="How to print.")] = "text",
    residuals: Annotated[
        str | None,
        output_option(metavar="FILE", help="Write the rows, fitted values and residuals as CSV."),
    ] = None,
    sums_path: SaveSums = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Read the files on the workers of a Dask cluster."),
    ] = None,
) -> None:
    """Fit a straight line to two columns of a table."""
    for_rows: dict[str, object] = {
        "--residuals": residuals,
        "--diagnose": checks.diagnose,
        "--lack-of-fit": checks.lack_of_fit,
        "--plot-kind": plotting.plot_kind not in ("fit", "loss"),
    }
    if by:
        for_one = {"--detection-limits": checks.detection_limits, "--save-sums": sums_path}
        _refuse(for_rows | for_one | {"--plot-kind": plotting.plot_kind != "fit"}, many.NOT_WITH_BY)
    if scheduler is not None:
        from leastline.cli.cluster import check_paths

        check_paths(source.paths)
        in_order = {
            "--stderr": model.stderr != "classical",
            "--midnight": source.midnight == "next-day",
        }
        _refuse(for_rows | in_order, cluster.NOT_ON_A_CLUSTER)
    plotting.check(source)
    _check_outputs(source, residuals, sums_path, plotting.plot)

    needs_rows = any([*for_rows.values(), questions.inverse, plotting.needs_rows and not by])
    with opened(source, model, display, keys=by or (), needs_rows=needs_rows) as table:
        if by:
            _fit_groups(table, model, display, plotting, questions, format, scheduler)
            return
        if scheduler is None:
            sums, points = Sums.of_request(table.request)
        else:
            from leastline.cli.cluster import cluster_sums

            sums, points = cluster_sums(table, scheduler, display)
        if sums.n:
            check_per(model.given_per, sums.form.x)
        save_sums(sums, sums_path)
        rows = table.request if scheduler is None else None
        settings = model.per, model.method
        line = partial(
            fit_summed, rows, sums, points, *settings, through_origin=model.through_origin
        )
        result = fit_or_note(line, sums_path, display)
        if result is None:
            return
        answers = questions.answered(result, table.read_x, model.weights, display.level)
        checked = checks.of(result, questions.replicates)
        if residuals is not None:
            write_csv(residual_frames(result, table.request), residuals)
        plotting.save(result, display)
        if STDOUT not in (residuals, sums_path):
            print_line(result, answers, checked, format, display, table)


def _fit_groups(
    table: Opened,
    model: Model,
    display: Display,
    plotting: Plotting,
    questions: Questions,
    format: Format,
    scheduler: str | None,
) -> None:
    from leastline.fitting.groups import fit_groups_request

    if scheduler is None:
        settings = model.per, model.method, EXACT_ROWS
        fits = fit_groups_request(
            table.request, table.keys, *settings, through_origin=model.through_origin
        )
    else:
        from leastline.cli.cluster import cluster_groups

        fits = cluster_groups(table, scheduler, model, display)
    check_per(model.given_per, fits.x_kind)
    for sheet in table.sheets:
        display.note(sheet)
    answers = questions.answered(fits, table.read_x, model.weights, display.level)
    if plotting.plot is not None:
        plot_lines(fits, plotting.plot, display)
    print_lines(fits, answers, format, display)


def _refuse(options: dict[str, object], words: Message) -> None:
    for option in filter(options.get, options):
        raise InputError(words(option=option))


def _check_outputs(source: Source, rows: str | None, sums: str | None, plot: Path | None) -> None:
    named = [path for path in (rows, sums, plot) if path is not None]
    for path in named:
        source.check_output(path)
    if len({Path(path).resolve() for path in named}) < len(named):
        raise InputError(say.SAME_OUTPUT())
    check_name(rows or STDOUT, "CSV")
    check_name(sums or STDOUT, "JSON")
