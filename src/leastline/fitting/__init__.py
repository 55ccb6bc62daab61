"""From rows to results: the driver of each pass, and on it the fit functions and `Sums`."""
