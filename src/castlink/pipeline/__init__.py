"""The stages of a job, in order, with their cache."""
