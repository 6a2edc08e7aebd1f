"""Frames, the lexicon that holds them, and the readers that it is built from."""
