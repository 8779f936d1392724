"""A result's page."""
