"""The working as HTML with MathML, for a notebook and for a page. `working.css` lays it out."""

import html
from collections.abc import Sequence

from leastline.present.derivation.formula import Equation
from leastline.present.derivation.typeset import MATHML, pieces
from leastline.present.derivation.writers import Writer


class Html(Writer):
    notation, inline = MATHML, "<math>%s</math>"

    def escaped(self, text: str) -> str:
        return html.escape(text)

    def heading(self, text: str, level: int) -> str:
        return f"<h{level + 1}>{text}</h{level + 1}>"

    def items(self, texts: list[str]) -> str:
        return f"<ul>{''.join(f'<li>{text}</li>' for text in texts)}</ul>"

    def sentence(self, number: int, text: str) -> str:
        return f'<p class="step"><b>{number}.</b> {text}</p>'

    def equations(self, equations: Sequence[Equation], *, worked: bool) -> str:
        # Browsers do not break MathML into lines, so each piece is a formula of its own. The
        # pieces of one side are grouped, and stay together where there is room.
        def line(equation: Equation) -> str:
            sides: list[str] = []
            for piece in pieces(equation):
                before = sides.pop() if piece.follows_sign else ""
                sides.append(f'{before}<math displaystyle="true">{MATHML.piece(piece)}</math>')
            return "".join(f"<span>{side}</span>" for side in sides)

        lines = "".join(f"<div>{line(equation)}</div>" for equation in equations)
        return f'<div class="{"worked" if worked else "general"}">{lines}</div>'

    def grid(self, headers: list[str], rows: list[list[str]], totals: list[str]) -> str:
        def line(cells: list[str], tag: str = "td") -> str:
            return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"

        foot = f"<tfoot>{line(totals)}</tfoot>" if totals else ""
        return (
            f'<div class="sheet" tabindex="0"><table><thead>{line(headers, "th")}</thead>'
            f"<tbody>{''.join(map(line, rows))}</tbody>{foot}</table></div>"
        )
