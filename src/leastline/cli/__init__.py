"""The `leastline` command: options in, public calls, output out."""

from typing import Annotated

import typer

from leastline.cli.command import Command, as_command, one_message
from leastline.cli.explain_command import explain
from leastline.cli.fit_command import fit
from leastline.cli.merge_command import merge
from leastline.cli.process import prepare_streams, stopping_cleanly
from leastline.cli.report_command import report
from leastline.cli.rolling_command import rolling

app = typer.Typer(
    help="The least-squares straight line: exact, fast, and it shows its work.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _function in (fit, explain, report, rolling, merge):
    app.command(cls=Command)(as_command(_function))


def _show_version(asked: bool) -> None:  # noqa: FBT001 (Typer calls it)
    if asked:
        from importlib.metadata import version

        print(f"leastline {version('leastline')}", flush=True)
        raise typer.Exit


@app.callback()
def _options(
    *,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def main() -> None:
    prepare_streams()
    with stopping_cleanly(), one_message(None):  # The help and the version can fail to print too.
        app(prog_name="leastline")
