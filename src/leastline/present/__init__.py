"""The derivation, the plots and the report: a fit, shown to a person."""
