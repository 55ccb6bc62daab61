"""A command's options, declared by its function's signature and read from the command line.

A parameter is the option of its name: a `bool` is a switch, a `list` repeats, a `Literal` has
choices, and a dataclass stands for its fields. `files` takes the words that are no option.
`messages/help.py` describes each one.

Typer takes as long to load as NumPy, and `argparse` takes a value such as -1e3 for an option.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, is_dataclass, replace
from types import UnionType
from typing import Annotated, Literal, Union, get_args, get_origin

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
    files: list[str] = []
    given: dict[Option, list[object]] = {}
    for word in (rest := iter(words)):
        if word in ("-h", "--help"):
            return None
        if word == "--":
            files += rest
        elif word == "-" or not word.startswith("-"):
            files.append(word)
        else:
            flag, joined, text = (
                word.partition("=") if word[1] == "-" else (word[:2], word[2:], word[2:])
            )
            if (option := by_flag.get(flag)) is None:
                typed = flag if word[1] == "-" else word
                raise UsageError(unknown(say.UNKNOWN_OPTION, typed, [*by_flag, "--help"]))
            given.setdefault(option, []).append(_value(option, text if joined else None, rest))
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


def _value(option: Option, joined: str | None, rest: Iterator[str]) -> object:
    if option.kind is bool:
        if joined is not None:
            raise UsageError(say.TAKES_NO_VALUE(option=option.flags[-1]))
        return True
    if (text := next(rest, None) if joined is None else joined) is None:
        raise UsageError(say.VALUE_NEEDED(option="/".join(option.flags)))
    return option.value_of(text)


def unknown(words: Message, typed: str, known: Sequence[str]) -> Phrase:
    from difflib import get_close_matches

    near = get_close_matches(typed, known, 1, 0.7)
    return words(name=quoted(typed), hint=say.DID_YOU_MEAN(name=near[0]) if near else "")


def called(function: Callable[..., object], values: dict[str, object]) -> object:
    """The function's result for these values, with its dataclasses made from them too."""
    own = inspect.signature(function).parameters
    groups = {n: called(p.annotation, values) for n, p in own.items() if is_dataclass(p.annotation)}  # type: ignore[arg-type]
    return function(**{name: values[name] for name in own if name in values} | groups)
