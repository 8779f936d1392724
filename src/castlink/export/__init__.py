"""A result in other tools' formats, one module a format."""
