"""Learning from ambiguous labels: each row has a few candidate labels, one of which is right."""
