"""A small phrase-based translation system, which serves only to compare word alignments."""
