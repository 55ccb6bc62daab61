"""The parts of the HTML report: its template and style, and the figure that any page can use."""
