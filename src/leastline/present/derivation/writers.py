"""The working written out: for a terminal, as Markdown and as a LaTeX document."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain, count, zip_longest
from string import Formatter

from leastline.messages import Lang, Message, Phrase
from leastline.messages import derivation as say
from leastline.messages.text import aligned, width, wrapped
from leastline.present.derivation.formula import Equation, Term, is_numeric, leaves
from leastline.present.derivation.quantities import ColumnHead, HandTable
from leastline.present.derivation.steps import Working
from leastline.present.derivation.typeset import PLAIN, TEX, TEX_SIGNS, Notation, Stretch, pieces

_TERMINAL = 80
_PAGE = 76  # The characters of plain text that, typeset, fill the width of a page.
_INDENT = "    "
_NO_BREAK = "\u00a0"  # Keeps a formula in a sentence on one line.
_GREEK = re.findall(
    r"(\w)(\w+)",
    "αalpha βbeta γgamma δdelta ζzeta ηeta θtheta κkappa λlambda νnu ξxi ρrho τtau φvarphi ψpsi "
    "ωomega ΓGamma ΘTheta ΛLambda ΦPhi ΨPsi ΩOmega",
)
# Scripts that neither TeX's own font nor LuaTeX-ja's has, and a font of TeX Live for each.
_FONTS = {"korean": ("[ㄱ-ㆎ가-힣]+", "UnBatang"), "thai": ("[ก-๛]+", "Norasi")}
# LuaTeX-ja would otherwise take Hangul, which is in its range 7, for Japanese.
_OWN_FONTS = r"\usepackage[no-math]{fontspec}\ltjsetparameter{jacharrange={-7}}"


class Writer(ABC):
    """Walks through the working. A subclass says how each kind of block looks."""

    notation: Notation
    inline = "%s"
    gap = "⋮"
    before_unit = " "

    def __init__(self, lang: Lang) -> None:
        self.lang = lang

    @abstractmethod
    def escaped(self, text: str) -> str:
        """Text, perhaps a user's, in a form that stays text."""

    @abstractmethod
    def heading(self, text: str, level: int) -> str: ...

    @abstractmethod
    def items(self, texts: list[str]) -> str: ...

    @abstractmethod
    def sentence(self, number: int, text: str) -> str: ...

    @abstractmethod
    def equations(self, equations: Sequence[Equation], *, worked: bool) -> str: ...

    @abstractmethod
    def grid(self, headers: list[str], rows: list[list[str]], totals: list[str]) -> str: ...

    def document(self, working: Working) -> str:
        return "\n\n".join([self.heading(self.words(say.TITLE), 1), *self.blocks(working)])

    def blocks(self, working: Working) -> Iterator[str]:
        return chain.from_iterable(self.parts(working))

    def parts(self, working: Working) -> Iterator[list[str]]:
        """The blocks of the opening, of each step, and of what follows. A heading starts a part."""
        yield [self.items(list(map(self.words, working.opening)))]
        numbers = count(1)
        for section in working.sections:
            part = [self.heading(self.words(section.title), 2)] if section.title else []
            for step in section.steps:
                part.append(self.sentence(next(numbers), self.words(step.sentence)))
                if step.table:
                    part.append(self.table(step.table))
                for equations, worked in (step.general, False), (step.worked, True):
                    if equations:
                        part.append(self.equations(equations, worked=worked))
                yield part
                part = []
        for title, items in (say.RESULT, working.result), (say.FINDINGS, working.findings):
            if items:
                yield [self.heading(self.words(title), 2), self.items(list(map(self.words, items)))]

    def table(self, table: HandTable) -> str:
        gap = [self.gap] * len(table.headings)
        rows = [gap if row is None else list(map(self.escaped, row)) for row in table.rows]
        totals = list(map(self.words, (say.TOTAL, *table.totals))) if table.totals else []
        return self.grid(list(map(self.header, table.headings)), rows, totals)

    def header(self, heading: ColumnHead) -> str:
        unit = heading.unit and self.before_unit + self.escaped(f"({heading.unit})")
        return self.words(heading.symbol) + unit

    def words(self, value: object) -> str:
        """A sentence, with its formulas typeset and all else escaped."""
        if isinstance(value, Term):
            return self.inline % self.notation.term(value)
        if isinstance(value, Equation):
            return self.inline % self.notation.equation(value)
        phrase = value() if isinstance(value, Message) else value
        if not isinstance(phrase, Phrase):
            return self.escaped(str(value))
        return "".join(
            self.escaped(text) + (self.words(phrase.fields[field]) if field else "")
            for text, field, _, _ in Formatter().parse(getattr(phrase.message, self.lang))
        )


class Terminal(Writer):
    notation, before_unit = PLAIN, "\n"

    def document(self, working: Working) -> str:
        title = self.heading(self.words(say.TITLE), 1)
        gap = "\n" if working.short else "\n\n"  # Within a step.
        text = title + gap + "\n\n".join(map(gap.join, self.parts(working)))
        return text.replace(_NO_BREAK, " ")

    def words(self, value: object) -> str:
        text = super().words(value)
        return text.replace(" ", _NO_BREAK) if isinstance(value, Term | Equation) else text

    def escaped(self, text: str) -> str:
        return text

    def heading(self, text: str, level: int) -> str:
        return f"{text}\n{'=-'[level - 1] * width(text)}"

    def items(self, texts: list[str]) -> str:
        return "\n".join(self._hanging("- ", text) for text in texts)

    def sentence(self, number: int, text: str) -> str:
        return self._hanging(f"{number}.".ljust(len(_INDENT)), text)

    def equations(self, equations: Sequence[Equation], *, worked: bool) -> str:
        lines = []
        for equation in equations:
            start, rest = _broken(equation, _TERMINAL - 2 * len(_INDENT))
            left = "".join(map(PLAIN.piece, start))
            for index, line in enumerate(rest):
                margin = " " * (width(left) + 2 * line[0].follows_sign) if index else left
                lines.append(2 * _INDENT + margin + "".join(map(PLAIN.piece, line)))
        if worked:
            lines[0] = f"{_INDENT}  > {lines[0].lstrip()}"
        return "\n".join(lines)

    def grid(self, headers: list[str], rows: list[list[str]], totals: list[str]) -> str:
        head = list(zip_longest(*(header.split("\n") for header in headers), fillvalue=""))
        lines = aligned([*head, *rows, *[totals] * bool(totals)], left=0)
        for index in len(head) + len(rows), len(head):
            lines.insert(index, "-" * width(lines[0]))
        return "\n".join(_INDENT + line for line in lines)

    def _hanging(self, mark: str, text: str) -> str:
        return mark + f"\n{' ' * len(mark)}".join(wrapped(text, _TERMINAL - len(mark)))


class Markdown(Writer):
    notation, inline = TEX, "$%s$"

    def escaped(self, text: str) -> str:
        # A code span is the one thing that Markdown, MathJax and link detectors all leave alone.
        if not re.search(r"[\\`*_\[\]<>$&~|#@]|://|www\.", text):
            return text + " " * text.endswith("、")  # GitHub opens a formula only after a space.
        fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
        return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"

    def heading(self, text: str, level: int) -> str:
        return f"{'#' * level} {text}"

    def items(self, texts: list[str]) -> str:
        return "\n".join(f"- {text}" for text in texts)

    def sentence(self, number: int, text: str) -> str:
        return f"**{number}.** {text}"

    def equations(self, equations: Sequence[Equation], *, worked: bool) -> str:
        return f"$$\n\\begin{{aligned}}\n{_aligned_tex(equations)}\n\\end{{aligned}}\n$$"

    def grid(self, headers: list[str], rows: list[list[str]], totals: list[str]) -> str:
        bold = [cell and f"**{cell}**" for cell in totals]
        lines = [headers, ["--:"] * len(headers), *rows, *[bold] * bool(totals)]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)


class Latex(Writer):
    notation, inline, gap = TEX, "$%s$", r"$\vdots$"

    _ESCAPES = str.maketrans(
        {char: f"\\{char}" for char in "#$%&_{}"}
        | {char: f"{{{char}}}" for char in "[]-"}  # Not an optional argument, and not a dash.
        | {char: f"$\\{name}$" for char, name in _GREEK}  # LuaTeX-ja would set them full-width.
        | {"μ": "µ", "\u2126": r"$\Omega$"}
        | {char: f"${command}$" for char, command in TEX_SIGNS.items()}
        | {"±": r"$\pm$", "∞": r"$\infty$", "…": r"\ldots{}", "—": "---"}
        | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
        | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
        | {"`": r"\textasciigrave{}", '"': r"\textquotedbl{}"}
    )

    def escaped(self, text: str) -> str:
        def raised(match: re.Match[str]) -> str:
            return f"$^{{{unicodedata.normalize('NFKC', match[0]).replace('−', '-')}}}$"

        return re.sub("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+", raised, text.translate(self._ESCAPES))

    def document(self, working: Working) -> str:
        body = super().document(working)
        # A step is one paragraph with one display, in which a gap sets off the numbers.
        body = body.replace("\n\\end{gather*}\n\n\\begin{gather*}", r" \\[1.5ex]")
        body = body.replace("\n\n\\begin{gather*}", "\n\\begin{gather*}")
        japanese, fonts = self.lang == "ja", []
        for script, (letters, font) in _FONTS.items():
            body, found = re.subn(letters, rf"{{\\{script} \g<0>}}", body)
            fonts += [rf"\newfontfamily\{script}{{{font}}}[Renderer=HarfBuzz]"] * bool(found)
        return "\n".join(
            [
                "% !TeX program = lualatex",
                rf"\documentclass[a4paper]{{{'ltjsarticle' if japanese else 'article'}}}",
                *[r"\usepackage{luatexja}"] * (not japanese and not body.isascii()),
                *([_OWN_FONTS, *fonts] if fonts else []),
                r"\usepackage[fleqn]{amsmath}",
                r"\usepackage{booktabs,graphicx}",
                r"\usepackage[margin=22mm]{geometry}",
                r"\setlength{\parindent}{0pt}",
                r"\raggedbottom",
                r"\begin{document}",
                body,
                r"\end{document}",
            ]
        )

    def heading(self, text: str, level: int) -> str:
        return rf"\{'sub' * (level - 1)}section*{{{text}}}"

    def items(self, texts: list[str]) -> str:
        return "\n".join([r"\begin{itemize}", *(rf"\item {t}" for t in texts), r"\end{itemize}"])

    def sentence(self, number: int, text: str) -> str:
        return rf"\medskip\textbf{{{number}.}} {text}"

    def equations(self, equations: Sequence[Equation], *, worked: bool) -> str:
        lines = (rf"\begin{{aligned}}{_aligned_tex([each])}\end{{aligned}}" for each in equations)
        return "\n".join([r"\begin{gather*}", " \\\\\n".join(lines), r"\end{gather*}"])

    def grid(self, headers: list[str], rows: list[list[str]], totals: list[str]) -> str:
        head, *body, foot = (" & ".join(row) + r" \\" for row in (headers, *rows, totals))
        return "\n".join(
            [
                r"\nopagebreak\medskip\centerline{%",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"\begin{{tabular}}{{{'r' * len(headers)}}}",
                *[r"\toprule", head, r"\midrule", *body],
                *[r"\midrule", foot] * bool(totals),
                r"\bottomrule\end{tabular}}}",
            ]
        )


def _broken(equation: Equation, limit: int) -> tuple[list[Stretch], list[list[Stretch]]]:
    """The left side, and the rest as lines, broken at "=" where that will do."""
    every = pieces(equation)
    first = next(index for index, piece in enumerate(every) if piece.sign == "=")
    widths = {id(piece): width(PLAIN.piece(piece)) for piece in every}

    def size(line: list[Stretch]) -> int:
        return sum(widths[id(piece)] for piece in line)

    if size(every) > limit and size(every[:first]) > limit // 3:
        first = 0  # Too long a left side for the rest to line up after it.
    room = limit - size(every[:first])
    lines: list[list[Stretch]] = [[]]
    for index, piece in enumerate(every[first:], first):
        end = index + 1
        while piece.sign == "=" and end < len(every) and every[end].sign != "=":
            end += 1
        # In a chain too long for one line, each formula starts its own. A number may follow on.
        starts = piece.sign == "=" and size(every) > limit and not _is_result(every[index:end])
        if lines[-1] and (starts or size(lines[-1] + every[index:end]) > room):
            lines.append([])
        lines[-1].append(piece)
    return every[:first], lines


def _is_result(side: list[Stretch]) -> bool:
    return len(side) == 1 and is_numeric(side[0].term) and len(list(leaves(side[0].term))) < 3


def _aligned_tex(equations: Sequence[Equation]) -> str:
    lines = []
    for equation in equations:
        start, rest = _broken(equation, _PAGE - PLAIN.equation(equation).count("Σ") * 2)
        for index, line in enumerate(rest):
            left = "" if index else "".join(map(TEX.piece, start))
            indent = r"\quad" if line[0].follows_sign else ""
            lines.append(f"{left} &{indent}{''.join(map(TEX.piece, line))}".strip())
    return " \\\\\n".join(lines)
