"""Searching and counting the verbs of tagged text."""
