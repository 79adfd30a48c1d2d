"""Who is active when, and which time is scored."""
