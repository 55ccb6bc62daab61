"""Files and pipes become batches of columns.

`opening` tells the format, and `delimited`, `workbook` or `typed` gives its cells as a `Grid`.
`layout` finds the table in the grid and `choice` the columns. `numbers` and `dates` read cells,
`rows` tells data from the rest, `table` joins those steps for one file, and `dataset` for several.
"""
