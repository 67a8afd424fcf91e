"""This package reads which symbols a built library exports."""
