"""The network in torch: its data, heads, training and export."""
