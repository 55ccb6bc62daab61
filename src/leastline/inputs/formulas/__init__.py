"""Formulas for columns, for `where` and for `derive`, read by one parser that runs no code."""
