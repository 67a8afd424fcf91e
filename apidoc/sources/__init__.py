"""This package reads trees of files and release tags. It alone imports git."""
