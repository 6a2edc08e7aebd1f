"""The recipe of the bundled models. docs/training.md describes its stages."""
