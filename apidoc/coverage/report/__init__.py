"""This package shows coverage in a terminal, in notes and as files."""
