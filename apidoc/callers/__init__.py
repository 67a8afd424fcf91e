"""This package finds where someone's sources use a library, with no build of them, and renames uses."""
