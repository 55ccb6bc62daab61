"""The public functions that fit, and the public `Sums`."""
