"""The catalogue of everything said to a person, in English and Japanese.

Each module of this package holds the messages of one area as `Message` constants, with both
languages side by side so that neither can fall behind. The reader's options are written as the
command's flags, and are said as Python's keywords unless `flags=True` is asked for.
"""

import locale
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal

Lang = Literal["en", "ja"]

_SWITCHES = "transpose|skip-bad-rows|keep-totals|drop-totals|keep-fill-values"
_OPTIONS = (
    "points|sheet|table|separator|decimal|header-row|date-format|midnight|timezone|first-year|encoding|na"
    "|scheduler|weights|sigma|on|per|stderr|lags|missing|window|min-points|new-weight|new-sigma"
)
_RENAMED = {"new-weight": "weights", "new-sigma": "sigma"}
_AS_IS = r'"[^"]*"|\d+|\{\w+\}'  # Quoted text, a number, or a field that holds one of those.
_WORDS = r"%\w|[A-Z]\w+(?:/\w+)?|(?:next|same)-day|serial|newey-west|drop"
_FLAG = (
    rf"(?a)(?<![\w-])(?:--({_SWITCHES})|-([xy])|--({_OPTIONS})(?: ({_AS_IS})| ({_WORDS}))?)"
    r"(?![\w-])"
)


@dataclass(frozen=True)
class Message:
    """One `str.format` template in both languages. Call it to fill in its fields."""

    en: str
    ja: str

    def __call__(self, /, **fields: object) -> Phrase:
        return Phrase(self, fields)

    def say(self, lang: Lang, /, **fields: object) -> str:
        return Phrase(self, fields).say(lang)


@dataclass(frozen=True)
class Phrase:
    """A message with its fields filled in, whose language is still open."""

    message: Message
    fields: Mapping[str, object]

    def say(self, lang: Lang, *, flags: bool = False) -> str:
        """The text in one language. A field that is itself a message is said in it too."""
        said = {
            name: (value() if isinstance(value, Message) else value).say(lang, flags=flags)
            if isinstance(value, Message | Phrase)
            else value
            for name, value in self.fields.items()
        }
        template = self.message.ja if lang == "ja" else self.message.en
        return (template if flags else _with_keywords(template)).format(**said)

    def __str__(self) -> str:
        return self.say("en")

    def __repr__(self) -> str:
        return repr(str(self))


def flag(keyword: str) -> Message:
    """An option's name as a field, which is said as a keyword or as a flag like any other."""
    text = ("-" if len(keyword) == 1 else "--") + keyword.replace("_", "-")
    return Message(text, text)


@cache
def _with_keywords(template: str) -> str:
    """`--header-row {line}` as `header_row={line}`. Users' text is not yet in a template."""

    def keyword(found: re.Match[str]) -> str:
        switch, axis, option, as_is, words = found.groups("")
        text = words or (as_is if option == "na" and as_is.startswith("{") else "")
        value = "True" if switch else f'"{text}"' if text else as_is
        return f"{(switch or axis or _RENAMED.get(option, option)).replace('-', '_')}={value}"

    return re.sub(_FLAG, keyword, template) if re.search("--|-[xy]", template) else template


def locale_language() -> Lang:
    """Japanese where the user's locale asks for it, else English."""
    asked = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, asked), None) or locale.getlocale()[0] or ""
    return "ja" if name.lower().startswith(("ja_", "ja.", "japanese")) or name == "ja" else "en"
