"""The papers' two trainers, and their parsers."""
