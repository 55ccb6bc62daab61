"""Files and pipes become batches of columns.

`opening` tells the format, and `delimited`, `workbook` or `typed` gives its cells as a `Grid`.
`layout` finds the table in the grid and `choice` the columns. `numbers`, `units`, `dates` and
`strftime` read cells, and `timeline` checks times against the order of their rows.
`rows` tells data from the rest, `table` joins those steps for one file, and `dataset` for several.
That is a stream, which `workers` can spread; `reader` is the public door.
"""
