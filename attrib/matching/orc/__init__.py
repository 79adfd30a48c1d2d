"""Giving each segment of one side, whole, to a stream of the other, for the fewest errors."""
