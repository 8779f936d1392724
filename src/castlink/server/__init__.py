"""The review server, which makes a result's page editable."""
