"""Dependency trees, carried from parsed sentences to their translations."""
