"""A folder of episodes, named together."""
