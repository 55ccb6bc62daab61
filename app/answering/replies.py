"""The one door to the app's Python: a question in JSON, and its reply. See `page/python.js`."""

import json
from dataclasses import replace
from functools import lru_cache

from answering import words as say
from answering.pasting import pasted
from answering.practice import exercise, marked
from answering.reading import number
from answering.solving import Solution, answer, solve, working
from answering.tables import View
from leastline import LeastlineError
from leastline.messages.numbers import significant
from leastline.present.explain import Explanation
from leastline.present.page.figure import Json
from leastline.results.fit import exact_line


def reply(question: str) -> str:
    """`{"value": ...}`, or `{"refusal": "the reason"}`."""
    asked = json.loads(question)
    view: View = asked["view"]
    try:
        match asked["kind"]:
            case "paste":
                details = asked["text"], asked.get("chosen"), asked.get("into", {})
                value: object = pasted(*details, sheet=asked.get("sheet", False))
            case "exercise":
                value = [list(map(str, point)) for point in exercise(asked["seed"])]
            case kind:
                solution = _solved(json.dumps(asked["table"]))
                value = _about(solution, kind, view, asked.get("line", []))
    except LeastlineError as error:
        return json.dumps({"refusal": error.phrase.say(view["lang"])})
    return json.dumps({"value": value}, allow_nan=False)


@lru_cache(1)
def _solved(table: str) -> Solution:
    return solve(json.loads(table))


def _about(solution: Solution, kind: str, view: View, line: list[str]) -> object:
    lang = view["lang"]
    if kind == "answer":
        return answer(solution, lang)
    if kind == "compare":
        return _compared(solution, view, *line)
    if kind == "mark":
        right, remarks = marked(solution.fit, *line) if solution.fit else (False, [])
        return {"right": right, "remarks": [remark.say(lang) for remark in remarks]}
    steps = working(solution, view)
    if kind == "steps":
        return steps.html_steps() if steps else []
    return "" if steps is None else steps.latex() if kind == "latex" else steps.markdown()


def _compared(solution: Solution, view: View, slope: str, intercept: str) -> Json | None:
    """How far a reader's line is from the best: in a sentence, and as steps of the working."""
    guess = number(slope), number(intercept)
    if not solution.fit or not (whole := working(solution, view, guess)):
        return None
    line = exact_line(solution.fit)
    alone = replace(whole.working, sections=whole.working.sections[-1:], result=(), findings=())
    loss, excess = line.loss(*guess), line.loss(*guess) - line.rss
    sizes = {"loss": loss, "least": line.rss, "excess": excess}
    verdict = say.VERDICT.say(view["lang"], **{k: significant(v, 5) for k, v in sizes.items()})
    return {"verdict": verdict, "steps": Explanation(alone).html_steps()[1:]}
