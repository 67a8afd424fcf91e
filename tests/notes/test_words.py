import pytest

from apidoc.notes.words import WORD_LISTS, has


@pytest.mark.parametrize("name", WORD_LISTS)
def test_each_list_matches_its_example(name):
    assert has(name, WORD_LISTS[name]["example"])
    assert not has(name, "zebra 斑马")
