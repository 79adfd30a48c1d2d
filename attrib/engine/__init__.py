"""Pairing recordings, running the measures on them, and pooling."""
