"""Totals, the line that they determine, and the one rounding: plain Python arithmetic."""
