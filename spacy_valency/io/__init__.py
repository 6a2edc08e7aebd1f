"""Users' input and output, with a file for each format."""
