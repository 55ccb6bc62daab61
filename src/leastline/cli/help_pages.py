"""`--help`, laid out for the terminal."""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from leastline.cli.arguments import REQUIRED, Option
from leastline.messages import Lang, Message
from leastline.messages import help as say
from leastline.messages.text import width, wrapped

_Row = tuple[str, list[str]]  # A name, its description, and remarks that are not broken.


def program_help(lang: Lang) -> str:
    def rows(entries: dict[str, Message]) -> list[_Row]:
        return [(name, [words.say(lang)]) for name, words in entries.items()]

    return _page(
        _opening("", say.PROGRAM, lang),
        _section(say.COMMANDS_HEADING.say(lang), rows(say.COMMANDS), 16),
        _section(say.OPTIONS_HEADING.say(lang), rows(say.PROGRAM_OPTIONS), 16),
    )


def command_help(command: str, options: Sequence[Option], lang: Lang) -> str:
    """The options by subject, in the order of the catalogue."""
    by_flag = {option.flags[-1]: option for option in options}
    sections = []
    for heading, entries in say.SUBJECTS.items():
        rows = []
        for entry, general in entries.items():
            flag, _, placeholder = entry.partition(" ")
            words = say.IN_ONE_COMMAND.get(f"{command} {flag}", general)().say(lang, flags=True)
            if flag == "FILE...":
                rows.append((flag, [words]))
            elif flag in by_flag:
                option = by_flag[flag]
                once = f"{command} {flag}" in say.ONCE_ONLY
                rows.append(
                    _row(
                        replace(option, repeats=False) if once else option, placeholder, words, lang
                    )
                )
        sections.append(_section(heading.say(lang), rows, 26))
    return _page(_opening(command, say.COMMANDS[command], lang), *sections)


def _row(option: Option, placeholder: str, words: str, lang: Lang) -> _Row:
    remarks = [say.REPEATS.say(lang)] if option.repeats else []
    if option.default is REQUIRED:
        remarks.append(say.NEEDED.say(lang))
    elif option.default is not None and option.kind is not bool:
        remarks.append(say.DEFAULT.say(lang, value=option.default))
    name = f"{', '.join(option.flags)} {placeholder or '|'.join(option.choices)}"
    return name.rstrip(), [words, *remarks]


def _opening(command: str, purpose: Message, lang: Lang) -> list[str]:
    usage = say.USAGE if command else say.PROGRAM_USAGE
    examples = [f"  leastline {example}" for example in say.EXAMPLES[command]]
    about = wrapped(purpose.say(lang), _columns())
    return [usage.say(lang, command=command), "", *about, "", say.EXAMPLE.say(lang), *examples]


def _section(heading: str, rows: Sequence[_Row], indent: int) -> Iterator[str]:
    if rows:
        yield heading
    room = _columns() - indent
    for name, (words, *remarks) in rows:
        lead = f"  {name}  ".ljust(indent)
        if len(lead) > indent:
            yield lead.rstrip()
            lead = " " * indent
        lines = wrapped(re.sub('".*?"', lambda typed: typed[0].replace(" ", "\xa0"), words), room)
        for remark in remarks:
            joined = lines[-1] + " " * remark.isascii() + remark
            lines[-1:] = [joined] if width(joined) <= room else [lines[-1], remark]
        for line in lines:
            yield lead + line.replace("\xa0", " ")
            lead = " " * indent


def _page(*sections: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, sections)))


def _columns() -> int:
    return min(max(shutil.get_terminal_size().columns, 50), 100) - 1
