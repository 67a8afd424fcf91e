"""This module holds the lists of words that comments are read by."""

from apidoc.word_lists import WordLists

WORDS = WordLists(__file__)
