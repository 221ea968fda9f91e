"""A tenant's postings, vectors and filter columns, kept current from the change log."""
