"""This package shows benchmark results as sentences, tables and charts."""
