"""A writer for each output format. Each takes `Tagged` texts, and gives bytes."""
