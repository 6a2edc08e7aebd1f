"""Corpus files in, gold DocBins out: one reader a format, and one projection."""
