"""Limits on untrusted input, set well above real use. docs/limits.md lists them."""

from apidoc.errors import ApidocError

MEGABYTE = 1024 * 1024

HEADER_BYTES = 16 * MEGABYTE
UNIT_BYTES = 128 * MEGABYTE
NOTES_BYTES = 16 * MEGABYTE
RESULT_BYTES = 256 * MEGABYTE
RESULT_ROWS = 2_000_000
RESULT_NODES = 10_000_000
SOURCE_BYTES = 16 * MEGABYTE
MESON_BYTES = MEGABYTE
"""Meson's parser takes some 250 bytes of memory for each one that it reads."""
SETTINGS_BYTES = MEGABYTE
LINKED_FILES = 100_000
NESTING = 64
ABBREVIATION_EXPANSIONS = 1024
MACRO_EXPANSION_TOKENS = 1_000_000
PARSE_SECONDS = 60
PARSE_TEXT_BYTES = 4 * MEGABYTE
"""The text that `PARSE_SECONDS` allows for. A parse of more gets proportionally more time."""
TWIN_BYTES = 8 * MEGABYTE
PARSE_MEMORY_BYTES = 2048 * MEGABYTE
TEMPLATE_SECONDS = 20
TEMPLATE_MEMORY_BYTES = 1024 * MEGABYTE
CLOCK_SECONDS = 600
"""The wall-clock limit of a parse or a template. Their other limits count processor time."""
GENERATE_SECONDS = 1800
CACHE_BYTES = 512 * MEGABYTE
KEPT_BUILDS = 8
KEPT_BUILD_BYTES = 8192 * MEGABYTE


class TooLargeError(ApidocError):
    """A file that is past its size limit."""


def require_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError(
            f"{name} is {size / MEGABYTE:.1f} MB, past the limit of {limit // MEGABYTE} MB for this kind "
            "of file. Split it, or leave it out in the settings."
        )


def require_few_links(files: int) -> None:
    if files > LINKED_FILES:
        raise ApidocError(
            f"This repository's symlinks lead to more than {LINKED_FILES:,} files, which is the limit. "
            "Remove the links to large folders."
        )
