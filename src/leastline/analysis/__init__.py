"""Diagnostics, calibration, and the drop-in for SciPy."""
