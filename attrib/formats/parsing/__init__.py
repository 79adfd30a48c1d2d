"""What the readers share: a file's text, cells, times and rows."""
