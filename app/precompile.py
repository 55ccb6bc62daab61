"""The part of the build that runs in Pyodide, whose Python differs from the one that builds.

It asks the app a question, and then replaces each module that this imported with its bytecode.
Compiling them would otherwise be most of a visitor's wait. It also writes out the page's words.
"""

import json
import py_compile
import sys
from pathlib import Path

STAGE = Path("/stage")
sys.dont_write_bytecode = True
sys.path.insert(0, str(STAGE / "packages"))

from answering import words  # noqa: E402
from answering.examples import EXAMPLES  # noqa: E402
from answering.replies import reply  # noqa: E402
from answering.tables import MOST_ROWS  # noqa: E402
from leastline.messages import Lang, Message  # noqa: E402


def said_in(lang: Lang) -> dict[str, object]:
    messages = {name: each for name, each in vars(words).items() if isinstance(each, Message)}
    return {
        "words": {name: getattr(message, lang) for name, message in messages.items()},
        "examples": {
            title.say(lang): {k: v if isinstance(v, str) else v.say(lang) for k, v in link.items()}
            for title, link in EXAMPLES.items()
        },
    }


texts = {"en": said_in("en"), "ja": said_in("ja"), "mostRows": MOST_ROWS}
(STAGE / "texts.json").write_text(json.dumps(texts), "utf-8")

table = dict.fromkeys(["xName", "yName", "xFormula", "sigmaFormula", "origin", "errors"], "")
rows = [{"x": x, "y": y, "out": False} for x, y in ("12", "24", "45")]
question = {
    "table": table | {"rows": rows, "yFormula": "ln(y)", "derive": "1/a"},
    "view": {"lang": "en", "route": "both", "short": False},
}
for kind in "answer", "steps":
    assert "value" in json.loads(reply(json.dumps(question | {"kind": kind})))

for module in list(sys.modules.values()):
    file = getattr(module, "__file__", None) or ""
    library, _, inside = file.partition(".zip/")
    source = STAGE / "stdlib" / inside if inside else Path(library)
    if source.suffix == ".py" and source.is_relative_to(STAGE) and source.exists():
        unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(str(source), f"{source}c", doraise=True, invalidation_mode=unchecked)
        source.unlink()
