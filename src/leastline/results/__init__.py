"""`Fit` and `Fits`: what a fit returns, with its inference and its printed summary."""
