import importlib
import pkgutil
from string import Formatter

import pytest

from leastline import messages
from leastline.messages import Message

MODULES = [module.name for module in pkgutil.iter_modules(messages.__path__)]


def messages_in(value):
    if isinstance(value, Message):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from messages_in(item)


def fields(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field is not None}


@pytest.mark.parametrize("name", sorted(set(MODULES) - {"dates", "numbers", "text"}))
def test_every_message_has_the_same_fields_in_both_languages(name):
    module = vars(importlib.import_module(f"leastline.messages.{name}"))
    found = list(messages_in([value for key, value in module.items() if key.isupper()]))
    assert found
    for message in found:
        assert message.en
        assert message.ja
        assert fields(message.en) == fields(message.ja), message


def test_a_field_that_is_a_message_is_said_in_the_same_language():
    phrase = Message("a {thing}", "{thing}です")(thing=Message("line", "直線"))
    assert (str(phrase), phrase.say("ja")) == ("a line", "直線です")


@pytest.mark.parametrize(("locale", "lang"), [("ja_JP.UTF-8", "ja"), ("C", "en"), ("jam_JM", "en")])
def test_the_locale_chooses_the_language(locale, lang, monkeypatch):
    monkeypatch.setenv("LC_ALL", locale)
    assert messages.locale_language() == lang
