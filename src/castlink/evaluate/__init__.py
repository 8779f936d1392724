"""Scoring a result against gold labels."""
