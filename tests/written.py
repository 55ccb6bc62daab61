"""Small tables as text, and dates as the numbers that a fit takes them for."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction


def column(cells, separator=","):
    """A table of these cells as y, against 0, 1, 2, ..."""
    return f"x{separator}y\n" + "".join(f'{i}{separator}"{c}"\n' for i, c in enumerate(cells))


def dated(cells, name="when"):
    return f"{name},y\n" + "".join(f'"{cell}",{i * i}\n' for i, cell in enumerate(cells))


def days(moments):
    moments = [m if isinstance(m, datetime) else datetime(m.year, m.month, m.day) for m in moments]
    elapsed = (
        m.replace(tzinfo=m.tzinfo or UTC) - datetime(1970, 1, 1, tzinfo=UTC) for m in moments
    )
    return [Fraction(e // timedelta(microseconds=1), 86_400_000_000) for e in elapsed]
