"""One module per job. Each takes a Workspace and returns plain values."""
