"""The word lists of words.toml, for the modules that read tables and notes."""

from apidoc.word_lists import WordLists

WORDS = WordLists(__file__)
pattern = WORDS.pattern


def list_with(word: str, prefix: str) -> str | None:
    """Name the list that holds a word, among those such as `unit_ms` that begin with a prefix."""
    names = (name for name in WORDS.tables if name.startswith(prefix) and pattern(name).fullmatch(word))
    return next((name.removeprefix(prefix) for name in names), None)
