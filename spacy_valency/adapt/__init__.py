"""Teaching a trained network a user's corrections, without its corpus."""
