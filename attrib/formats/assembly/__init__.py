"""From the rows of one or more files to a transcript."""
