"""This package writes the guide from one release to any later one, and says which uses it touches."""
