"""This package renders what any feature has to say: escaping, tables, templates, JSON and CI formats."""
