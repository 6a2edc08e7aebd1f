"""What all models share: the verb record, its place in a Doc, and the model protocol."""
