"""A progress bar, for a terminal and a read that takes a while."""

import sys
import time

lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TaskProgressColumn

from leastline.messages import Lang
from leastline.messages import cli as say

_PATIENCE_SECONDS = 0.5


class Bar:
    def __init__(self, lang: Lang) -> None:
        self._lang = lang
        self._due = time.monotonic() + _PATIENCE_SECONDS
        self._shown: Progress | None = None

    def update(self, share: float | None, rows: int) -> None:
        """Show how much is read. A pipe has no known share, and a share of 1 ends the bar."""
        if share == 1:
            self.close()
        elif sys.stderr.isatty() and time.monotonic() >= self._due:
            bar = self._shown = self._shown or self._started()
            counted = say.ROWS.say(self._lang, rows=rows)
            bar.update(bar.task_ids[0], total=share and 1, completed=share, rows=counted)

    def close(self) -> None:
        if self._shown is not None:
            self._shown.stop()
            self._shown = None

    def _started(self) -> Progress:
        columns = "{task.description}", BarColumn(), TaskProgressColumn(), "{task.fields[rows]}"
        bar = Progress(
            *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
        )
        bar.add_task(say.READING.say(self._lang), total=None, rows="")
        bar.start()
        return bar
