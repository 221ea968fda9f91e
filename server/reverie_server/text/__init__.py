"""Terms, chunks and time expressions: pure functions of text."""
