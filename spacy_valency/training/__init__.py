"""Configs, lexicon building, the trainers, export and adapting."""
