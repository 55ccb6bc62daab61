"""The catalogue of everything said to a person, in English and Japanese.

Each module of this package holds the messages of one area as `Message` constants, with both
languages side by side so that neither can fall behind.
"""

import locale
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Lang = Literal["en", "ja"]


@dataclass(frozen=True)
class Message:
    """One `str.format` template in both languages. Call it to fill in its fields."""

    en: str
    ja: str

    def __call__(self, /, **fields: object) -> "Phrase":
        return Phrase(self, fields)

    def say(self, lang: Lang, /, **fields: object) -> str:
        """The text in one language. A field that is itself a message is said in it too."""
        said = {
            name: value.say(lang) if isinstance(value, Message | Phrase) else value
            for name, value in fields.items()
        }
        return (self.ja if lang == "ja" else self.en).format(**said)


@dataclass(frozen=True)
class Phrase:
    """A message with its fields filled in, whose language is still open."""

    message: Message
    fields: Mapping[str, object]

    def say(self, lang: Lang) -> str:
        return self.message.say(lang, **self.fields)

    def __str__(self) -> str:
        return self.say("en")

    def __repr__(self) -> str:
        return repr(str(self))


def locale_language() -> Lang:
    """Japanese where the user's locale asks for it, else English."""
    asked = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, asked), None) or locale.getlocale()[0] or ""
    return "ja" if name.lower().startswith(("ja_", "ja.", "japanese")) or name == "ja" else "en"
