"""A result's page, and the server that makes it editable."""
