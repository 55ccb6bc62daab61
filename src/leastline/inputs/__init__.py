"""Anything that a caller passes becomes plain columns here, or a clear error."""
