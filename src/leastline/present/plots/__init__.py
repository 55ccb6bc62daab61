"""Plots of a fit, drawn with Matplotlib and without touching its global settings."""
