"""A command's options, declared by its function's signature and read from the command line.

A parameter is the option of its name: a `bool` is a switch, a `list` repeats, a `Literal` has
choices, and a dataclass stands for its fields. `files` takes the words that are no option.
`messages/help.py` describes each one.

`getopt` splits the line: Click adds a tenth to a short run, and `argparse` takes -1e3 for a flag.
"""

import getopt
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin
lazy from difflib import get_close_matches

from leastline.errors import InputError
from leastline.messages import Message, Phrase, inputs
from leastline.messages import cli as say
from leastline.messages.text import quoted

REQUIRED = inspect.Parameter.empty


class UsageError(InputError):
    """The command line is wrong, whatever the files hold."""


@dataclass(frozen=True)
class Option:
    """In `Annotated`, it gives other flags than the parameter's name, or a number's range.

    `needs` are options of which one must be given with it, since it has no effect alone.
    """

    flags: tuple[str, ...] = ()
    min: int | None = None
    max: int | None = None
    needs: tuple[str, ...] = ()
    name: str = ""
    kind: type = str
    choices: tuple[str, ...] = ()
    repeats: bool = False
    default: object = None

    def value_of(self, text: str) -> object:
        flag, shown = self.flags[-1], quoted(text)
        if self.choices and text not in self.choices:
            choices = " | ".join(self.choices)
            raise UsageError(inputs.NOT_A_CHOICE(argument=flag, value=shown, choices=choices))
        try:
            value = self.kind(text)
        except ValueError:
            words = say.NOT_A_WHOLE_NUMBER if self.kind is int else say.NOT_A_NUMBER
            raise UsageError(words(option=flag, value=shown)) from None
        if self.min is not None and value < self.min:
            raise UsageError(say.TOO_SMALL(option=flag, value=shown, limit=self.min))
        if self.max is not None and value > self.max:
            raise UsageError(say.TOO_LARGE(option=flag, value=shown, limit=self.max))
        return value


_HELP = Option(("-h", "--help"), kind=bool)


def options_of(function: Callable[..., object]) -> Iterator[Option]:
    for name, parameter in inspect.signature(function).parameters.items():
        kind, option = parameter.annotation, Option()
        if isinstance(kind, type) and is_dataclass(kind):
            yield from options_of(kind)
        elif name != "files":
            if get_origin(kind) is Annotated:
                kind, option = get_args(kind)
            if get_origin(kind) in (Union, UnionType):  # With None.
                kind = get_args(kind)[0]
            choices = get_args(kind) if get_origin(kind) is Literal else ()
            repeats = get_origin(kind) is list
            own = ("-" if len(name) == 1 else "--") + name.replace("_", "-")
            yield replace(
                option,
                flags=option.flags or (own,),
                name=name,
                kind=str if choices or repeats else kind,
                choices=choices,
                repeats=repeats,
                default=parameter.default,
            )


def parsed(words: Sequence[str], options: Sequence[Option]) -> dict[str, object] | None:
    """The values that are given, by their parameters' names; or None, if help is asked for."""
    by_flag = {flag: option for option in options for flag in option.flags}
    pairs, files = _split(words, by_flag | dict.fromkeys(_HELP.flags, _HELP))
    if any(flag in _HELP.flags for flag, _ in pairs):
        return None
    given: dict[Option, list[object]] = {}
    for flag, text in pairs:
        option = by_flag[flag]
        given.setdefault(option, []).append(option.kind is bool or option.value_of(text))
    for option in options:
        if option.default is REQUIRED and option not in given:
            raise UsageError(say.OPTION_NEEDED(option="/".join(option.flags)))
        if not option.repeats and len({*map(repr, given.get(option, ()))}) > 1:
            raise UsageError(say.GIVEN_TWICE(option="/".join(option.flags)))
        needs = [flag for flag in option.needs if flag in by_flag]
        if needs and option in given and not any(by_flag[flag] in given for flag in needs):
            others = say.OR(first=", ".join(needs[:-1]), last=needs[-1]) if needs[1:] else needs[0]
            raise UsageError(say.NO_EFFECT(option=option.flags[-1], others=others))
    return {"files": files} | {o.name: each if o.repeats else each[0] for o, each in given.items()}


def _split(
    words: Sequence[str], by_flag: Mapping[str, Option]
) -> tuple[list[tuple[str, str]], list[str]]:
    """Each flag with its text, and the files."""
    short = "".join(f[1] + ":" * (o.kind is not bool) for f, o in by_flag.items() if len(f) == 2)
    long = [f[2:] + "=" * (o.kind is not bool) for f, o in by_flag.items() if len(f) > 2]
    typed = [word.partition("=")[0] for word in words]
    try:
        pairs, files = getopt.gnu_getopt(words, short, long)
        # No name may be cut short, or --x would pass for --x-label.
        wrong = next((flag for flag, _ in pairs if len(flag) > 2 and flag not in typed), None)
        if wrong is None:
            return pairs, files
    except getopt.GetoptError as error:
        wrong = f"-{error.opt}" if f"-{error.opt}" in typed else f"--{error.opt}"
    if wrong in by_flag and wrong in typed:
        problem = say.TAKES_NO_VALUE if by_flag[wrong].kind is bool else say.VALUE_NEEDED
        raise UsageError(problem(option="/".join(by_flag[wrong].flags)))
    strays = (word for word in typed if word.startswith("-") and word not in (*by_flag, "-"))
    stray = next((word for word in strays if wrong.lstrip("-")[:1] == word.lstrip("-")[:1]), wrong)
    raise UsageError(unknown(say.UNKNOWN_OPTION, stray, [*by_flag]))


def unknown(words: Message, typed: str, known: Sequence[str]) -> Phrase:
    near = get_close_matches(typed, known, 1, 0.7)
    return words(name=quoted(typed), hint=say.DID_YOU_MEAN(name=near[0]) if near else "")


def called(function: Callable[..., object], values: dict[str, object]) -> object:
    """The function's result for these values, with its dataclasses made from them too."""
    own = inspect.signature(function).parameters
    groups = {n: called(p.annotation, values) for n, p in own.items() if is_dataclass(p.annotation)}  # type: ignore[arg-type]
    return function(**{name: values[name] for name in own if name in values} | groups)
