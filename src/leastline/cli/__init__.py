"""The `leastline` command: options in, public calls, output out."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import pairwise

import leastline as ll
from leastline.cli.arguments import UsageError, called, options_of, parsed, unknown
from leastline.cli.process import prepare_streams, stopping_cleanly, tune_process
from leastline.errors import LeastlineError
from leastline.messages import Lang, Phrase, locale_language
from leastline.messages import cli as say
from leastline.messages.text import printable
lazy from leastline.cli.help_pages import command_help, program_help

COMMANDS = "fit", "explain", "report", "rolling", "merge"


def main() -> None:
    tune_process()
    prepare_streams()
    with stopping_cleanly():
        sys.exit(run(sys.argv[1:]))


def run(words: Sequence[str]) -> int:
    """Do what a command line says, and give the exit status. An error is said once."""
    lang = _language(words)

    def stop(phrase: Phrase, status: int) -> int:
        print(f"leastline: {phrase.say(lang, flags=True)}", file=sys.stderr)
        return status

    try:
        try:
            _dispatch(list(words), lang)
        finally:
            sys.stdout.flush()  # What was printed comes before any message.
    except UsageError as error:
        command = " ".join(["leastline", *(word for word in words[:1] if word in COMMANDS)])
        return stop(say.SEE_HELP(problem=error.phrase, command=command), 2)
    except LeastlineError as error:
        return stop(error.phrase, 1)
    except BrokenPipeError:  # The reader has had enough.
        return 1
    except OSError as error:  # From a library: no room for its cache, say.
        return stop(say.SYSTEM_ERROR(reason=printable(error)), 1)
    except KeyboardInterrupt:
        return 130
    return 0 if words else 2


def command_named(name: str) -> Callable[..., None]:
    function: Callable[..., None] = getattr(import_module(f"{__name__}.{name}_command"), name)
    return function


def _dispatch(words: list[str], lang: Lang) -> None:
    ahead = 0 if not words else 2 if words[0] == "--lang" else words[0].startswith("--lang=")
    name, *rest = words[ahead:] or ["--help"]
    if name == "--version":
        print(f"leastline {ll.__version__}")
    elif name in ("-h", "--help"):
        print(program_help(lang))
    elif name.startswith("-"):
        raise UsageError(unknown(say.COMMAND_FIRST, name, ["--help", "--version"]))
    elif name not in COMMANDS:
        raise UsageError(unknown(say.UNKNOWN_COMMAND, name, COMMANDS))
    else:
        options = list(options_of(command := command_named(name)))
        if (values := parsed([*words[:ahead], *rest], options)) is None:
            print(command_help(name, options, lang))
        else:
            called(command, values)


def _language(words: Sequence[str]) -> Lang:
    """Known before the line is parsed, since a mistake in the line is said in it too."""
    asked = {*words, *map("=".join, pairwise(words))}
    return "ja" if "--lang=ja" in asked else "en" if "--lang=en" in asked else locale_language()
