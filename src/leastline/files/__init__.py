"""Files and pipes become batches of columns. `reader` is the public door.

`opening` tells the format, and `delimited`, `workbook`, `columnar` or `json_lines` gives its cells
as a `Grid`. `layout` finds the table in the grid, and `choice` the columns. `recognition` picks
each column's form, by which `number_cells`, `date_cells` or `date_format` reads it. `rows` and
`totals` tell data from the rest. `table` joins those steps for one file. `dataset` makes a stream
of several, which `fills` and `timeline` watch and `workers` can spread.
"""
