"""A file for each head, with its layers, targets, loss and graph outputs."""
