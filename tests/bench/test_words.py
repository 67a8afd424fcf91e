"""The lists of words that tables and notes are read with."""

import re

from apidoc.bench.words import WORDS, any_of


def test_every_pattern_matches_its_example():
    for group, lists in WORDS.items():
        for name, entries in lists.items():
            flags = any_of(f"{group}.{name}").flags
            assert [
                example for pattern, example in entries.items() if not re.search(pattern, example, flags)
            ] == []
