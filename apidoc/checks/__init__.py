"""One small function per rule, with its id, default level and explanation."""
