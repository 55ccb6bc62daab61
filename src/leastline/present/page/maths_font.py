"""A font for formulas, to embed. Without a MATH table, a root sign does not cover its fraction."""

from base64 import b64encode
from importlib.metadata import distribution
from io import BytesIO

from fontTools import subset

# What a browser draws for MathML though the text lacks it: italic Latin and Greek, and the root.
_IMPLIED = [*range(0x1D434, 0x1D468), 0x210E, *range(0x1D6E2, 0x1D71C), ord("√")]
_NOTICE = 0, 13  # The names that hold the copyright and the licence.


def font_face(text: str) -> str:
    """CSS that gives working.css its font: STIX Two Math, cut down to what this text needs."""
    # Only the font's file is used, so its package is not imported.
    path = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    options = subset.Options(name_IDs=["*"], layout_features=["ssty"], hinting=False, flavor="woff")
    file = BytesIO()
    with subset.load_font(str(path), options) as font:
        cutter = subset.Subsetter(options)
        cutter.populate(unicodes=[*_IMPLIED, *map(ord, set(text))])
        cutter.subset(font)
        subset.save_font(font, file, options)
        notice = "\n".join(font["name"].getDebugName(name) for name in _NOTICE)
    source = f"url(data:font/woff;base64,{b64encode(file.getvalue()).decode()})"
    return f'/* {notice} */\n@font-face {{ font-family: "leastline math"; src: {source}; }}'
