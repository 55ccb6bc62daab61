"""Plots as images inside a page."""

from base64 import b64encode

from matplotlib.axes import Axes

from leastline.present.plots import canvas

SIZE = (5.0, 4.0)  # Inches. Small, so that the lettering is still legible on a phone.


def embedded(ax: Axes) -> str:
    """The axes' figure as a data URL. As an image, nothing in it can act on the page."""
    return f"data:image/svg+xml;base64,{b64encode(canvas.image(ax, 'svg')).decode()}"
