"""The neural models: their runtime, encoders, heads, training and export."""
