"""From rows to results: the public fit functions and `Sums`, and each pass over the rows."""
