"""Carrying a review log back to the files: read it, place each correction, and keep a ledger."""
