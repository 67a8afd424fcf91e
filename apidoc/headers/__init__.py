"""This package reads a tree into an Api. It alone imports clang, and only in the parser process."""
