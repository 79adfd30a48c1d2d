"""Logs of live captions. Each service says what replaces what, and the screen keeps the history."""
