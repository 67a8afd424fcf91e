"""This package chooses a release's range, and works out what the release holds."""
