"""This package works out what each page shows, as plain values that can be hashed."""
