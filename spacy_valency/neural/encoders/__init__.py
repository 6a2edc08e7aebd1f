"""The encoders in torch.

Each owns its layers, its parameter groups, its export and its restoring.
"""
