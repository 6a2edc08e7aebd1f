"""Saving a network as ONNX graphs in eight bits, and restoring it from them."""
