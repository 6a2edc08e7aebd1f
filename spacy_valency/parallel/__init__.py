"""Choosing frames with the help of a translation."""
