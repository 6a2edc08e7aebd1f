"""Learning a language pair's table: which words go together, and what a translation says."""
