"""Plots as images inside a page."""

import warnings
from base64 import b64encode

import matplotlib as mpl
from matplotlib.axes import Axes

from leastline.messages import Lang
from leastline.present.plots import canvas

SIZE = (5.0, 4.0)  # Inches. Small, so that the lettering is still legible on a phone.


def embedded(ax: Axes, lang: Lang) -> str:
    """The axes' figure as a data URL. As an image, nothing in it can act on the page.

    Its words stay text, for the browser to draw. So it does not matter that Matplotlib's own fonts
    lack a script, such as Korean or Thai.
    """
    with mpl.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", r"Glyph \d+ .* missing from|Matplotlib currently does not"
        )
        svg = canvas.image(ax, "svg").replace(b"<svg ", f'<svg xml:lang="{lang}" '.encode(), 1)
    return f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
