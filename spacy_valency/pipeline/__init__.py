"""The spaCy face. Every `spacy.blank()` imports it, so it loads nothing heavy."""
