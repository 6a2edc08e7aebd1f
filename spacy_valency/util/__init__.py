"""Plumbing that knows nothing of verbs: errors, files, directories and processes."""
