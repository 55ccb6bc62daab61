"""`Fit` and `Fits`: what they hold, the questions that they answer, and their summaries."""
