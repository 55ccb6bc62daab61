"""Anything that a caller passes becomes plain columns here, or a clear error.

This is the only package that knows the frame libraries.
"""
