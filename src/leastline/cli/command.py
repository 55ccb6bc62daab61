"""What every command shares: groups of options, and errors as one short message."""

import atexit
import gc
import inspect
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from functools import cache, wraps
from typing import Any, NoReturn

from typer.core import TyperCommand

from leastline.errors import LeastlineError
from leastline.messages import Lang, Phrase, locale_language
from leastline.messages import cli as say
from leastline.messages.text import printable


class Command(TyperCommand):
    """Refuses a second use of an option that does not repeat, where Typer would keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        rest = super().parse_args(ctx, args.copy())
        given = self.make_parser(ctx).parse_args(args)[2]
        for option, count in Counter(given).items():
            if count > 1 and not option.multiple:
                _stop(say.GIVEN_TWICE(option="/".join(option.opts)), ctx.params.get("lang"), 2)
        return rest


def as_command(function: Callable[..., None]) -> Callable[..., None]:
    """A function as Typer takes it. A parameter that is a dataclass becomes one option a field."""
    own = inspect.signature(function).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(function)
    def run(**values: Any) -> None:
        _spare_the_collector()
        with one_message(values.get("lang")):
            for name, group in groups.items():
                values[name] = group(**{field: values.pop(field) for field in members[name]})
            function(**values)

    flat = [
        member.replace(kind=member.KEYWORD_ONLY)
        for name, parameter in own.items()
        for member in (members[name].values() if name in groups else [parameter])
    ]
    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run


@contextmanager
def one_message(lang: Lang | None) -> Iterator[None]:
    """An error in the block, or in printing what it wrote, is said once, with exit status 1."""
    try:
        try:
            yield
        except LeastlineError:
            sys.stdout.flush()  # What was printed comes before the message.
            raise
        sys.stdout.flush()
    except LeastlineError as error:
        _stop(error.phrase, lang, 1)
    except BrokenPipeError:
        raise  # Typer ends quietly.
    except OSError as error:  # From a library: no room for its cache, say.
        _stop(say.SYSTEM_ERROR(reason=printable(error)), lang, 1)


def _stop(words: Phrase, lang: Lang | None, status: int) -> NoReturn:
    print(f"leastline: {words.say(lang or locale_language(), flags=True)}", file=sys.stderr)
    sys.exit(status)


@cache
def _spare_the_collector() -> None:
    """Most objects in a run are imported modules, and searching them for garbage finds none."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
