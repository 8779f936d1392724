"""The pages: templates, styles and scripts, and what they are told of a result."""
