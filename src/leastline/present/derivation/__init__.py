"""The working: described once as steps of formulas, then written as text, Markdown, LaTeX or HTML.

`sheet` gathers the exact numbers, `quantities` names them, `steps` and `routes` say the mathematics
in the terms of `formula`, `numerals` decides on digits, and `typeset` and `writers` print it.
"""
