"""Tagging with an exported network, in onnxruntime."""
