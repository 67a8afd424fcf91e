"""Each module of this package does one job that a user asks for."""
