"""Which word answers to which."""
