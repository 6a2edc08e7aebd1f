"""Plain text: its language, paragraphs, sentences, spellings and lemmas."""
