"""This package compares two Apis, and follows symbols through many."""
