"""This module holds what every table of settings shares."""

from msgspec import Struct


class Table(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """This is a table of apidoc.toml. Raise ValueError in `__post_init__` to refuse a value."""
