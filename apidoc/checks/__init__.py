"""This package holds one small function for each rule, with its id, default level and explanation."""
