"""The published models: IBM 1 to 4, and the HMM with and without posterior regularization."""
