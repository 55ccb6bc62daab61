"""The `leastline` command: options in, calls, output out."""

import typer

from leastline.cli.command import Command, as_command, one_message
from leastline.cli.explain import explain
from leastline.cli.fit import fit
from leastline.cli.merge import merge
from leastline.cli.process import prepare_streams, stopping_cleanly
from leastline.cli.report import report
from leastline.cli.rolling import rolling

app = typer.Typer(
    help="The least-squares straight line: exact, fast, and it shows its work.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _function in (fit, explain, report, rolling, merge):
    app.command(cls=Command)(as_command(_function))


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"leastline {version('leastline')}", flush=True)
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    pass


def main() -> None:
    prepare_streams()
    with stopping_cleanly(), one_message(None):  # The help and the version can fail to print too.
        app(prog_name="leastline")
