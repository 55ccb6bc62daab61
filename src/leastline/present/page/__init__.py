"""The parts of the HTML report: its template, style and script, and the figure that moves."""
