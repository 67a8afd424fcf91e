"""Every list of words has an example that it matches."""

from pathlib import Path

import pytest

import apidoc
from apidoc.word_lists import WordLists

FILES = sorted(Path(apidoc.__file__).parent.rglob("words.toml"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.parent.name)
def test_each_list_matches_its_example(file):
    lists = WordLists(file)
    assert [name for name, table in lists.tables.items() if not lists.has(name, table["example"])] == []


def test_english_words_match_whole_and_chinese_ones_anywhere(tmp_path):
    (tmp_path / "words.toml").write_text('[added]\nen = ["add"]\nzh = ["新增"]\n', "utf-8")
    lists = WordLists(tmp_path / "module.py")
    assert [lists.has("added", text) for text in ("ADD算子", "已新增", "padding")] == [True, True, False]
    assert lists.pattern("added", r"{} (\w+)").match("Add k_run")[1] == "k_run"
