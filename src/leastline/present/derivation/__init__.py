"""The working: described once as steps of formulas, then written as text, Markdown, LaTeX or HTML.

`sheet` gathers the exact numbers and `quantities` names them. `groundwork`, `routes`, `appraisal`
and `propagation` say the mathematics in the terms of `formula`, and `steps` puts it in order.
`numerals` decides on digits, and `typeset` and the writers print it.
"""
