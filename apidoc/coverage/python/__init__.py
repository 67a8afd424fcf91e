"""This package reads Python tests without running them, by tracing the values of their variables."""
