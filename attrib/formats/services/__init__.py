"""Replies in JSON: one search for their records, and a module for what is a service's own."""
