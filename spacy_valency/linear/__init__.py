"""Tagging with the papers' models, on a parse."""
