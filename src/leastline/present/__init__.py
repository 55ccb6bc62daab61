"""The derivation, the plots and the report. Nothing here computes a statistic."""
