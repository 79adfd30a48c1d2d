"""Transcripts as the text of a file, and files written safely."""
