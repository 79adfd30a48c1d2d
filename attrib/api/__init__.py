"""The functions that users call, a module each."""
