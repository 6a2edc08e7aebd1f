"""Metrics, spaCy's scorer, and the reports of `evaluate`."""
