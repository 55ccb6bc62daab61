"""The working as HTML with MathML, for a notebook and for a page. `working.css` lays it out."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from leastline.messages import report_words as say
from leastline.messages.text import width
from leastline.present.derivation.formula import Equation
from leastline.present.derivation.quantities import ColumnHead
from leastline.present.derivation.steps import Working
from leastline.present.derivation.typeset import MATHML, pieces
from leastline.present.derivation.writers import Writer

_WIDEST_NAME = 14  # Characters, after which working.css breaks a word.


class Html(Writer):
    notation, inline = MATHML, "<math>%s</math>"
    before_unit = "<br/>"

    def blocks(self, working: Working) -> Iterator[str]:
        """Each step as one block, with any heading before it, so that no page ends inside it."""
        return (f'<div class="whole">{"".join(part)}</div>' for part in self.parts(working))

    def header(self, heading: ColumnHead) -> str:
        name = heading.name and f'<span class="name">{self.escaped(heading.name)}</span>'
        return name + super().header(heading)

    def escaped(self, text: str) -> str:
        return html.escape(text)

    def heading(self, text: str, level: int) -> str:
        return f"<h{level + 1}>{text}</h{level + 1}>"

    def items(self, texts: list[str]) -> str:
        return f"<ul>{''.join(f'<li>{unbroken(text)}</li>' for text in texts)}</ul>"

    def sentence(self, number: int, text: str) -> str:
        return f'<p class="step"><b>{number}.</b> {unbroken(text)}</p>'

    def equations(self, equations: Sequence[Equation], *, worked: bool) -> str:
        lines = "".join(map(_line if worked else _general_line, equations))
        return f'<div class="{"worked" if worked else "general"}">{self._roomy(lines)}</div>'

    def grid(self, headers: list[str], rows: list[list[str]], totals: list[str]) -> str:
        def line(cells: list[str], tag: str = "td") -> str:
            return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"

        if any("<br/>" in header for header in headers):  # Keeps all the symbols on one line.
            headers = [
                header if "<br/>" in header else f"{header}<br/>&#160;" for header in headers
            ]
        foot = f"<tfoot>{line(totals)}</tfoot>" if totals else ""
        table = (
            f'<table style="--characters: {_characters([headers, *rows, totals or headers])}">'
            f"<thead>{line(headers, 'th')}</thead>"
            f"<tbody>{''.join(map(line, rows))}</tbody>{foot}</table>"
        )
        return f'<div class="sheet" tabindex="0">{self._roomy(table)}</div>'

    def _roomy(self, content: str) -> str:
        """A box that grows to hold what cannot wrap, and then shows that it scrolls."""
        return f'<div class="roomy" data-hint="{say.SCROLLS.say(self.lang)}">{content}</div>'


def _line(equation: Equation) -> str:
    # Browsers do not break MathML into lines, so each piece is a formula of its own. The pieces
    # of one side are grouped, and stay together where there is room.
    sides: list[str] = []
    for piece in pieces(equation):
        before = sides.pop() if piece.follows_sign else ""
        sides.append(f'{before}<math displaystyle="true">{MATHML.piece(piece)}</math>')
    return f"<div>{''.join(f'<span>{side}</span>' for side in sides)}</div>"


_general_line = lru_cache(256)(_line)  # These are the same whatever the data.


def unbroken(markup: str) -> str:
    """No line ends between a formula and its punctuation, or a number and its power of ten."""
    formula = "<math>(?:(?!</math>).)*</math>[,.:、。：]"
    number = r"(?<![\d.])(?:\(−?[\d.]+ ± [\d.]+\)|−?[\d.]+) × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+[)）]?"
    return re.sub(f"{formula}|{number}", r'<span class="unbroken">\g<0></span>', markup)


def _characters(rows: list[list[str]]) -> int:
    """About how wide a table is, with the gaps between its columns."""

    def size(cell: str) -> int:
        if not cell.strip("0123456789.−"):
            return len(cell)
        name, _, rest = (
            html.unescape(re.sub("<[^>]*>", "", part))
            for part in cell.replace("<br/>", "\n").rpartition("</span>")
        )
        words = (min(width(word), _WIDEST_NAME) for word in name.split(" "))
        return max(*map(width, rest.split("\n")), *words)

    return sum(max(map(size, column)) + 1 for column in zip(*rows, strict=True))
