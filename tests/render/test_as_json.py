"""The JSON that every command writes."""

import pytest

from apidoc.render import as_json


@pytest.mark.parametrize("cases", [[], [1], [{"name": "a\n##[b", "cases": []}, {"interval": [1, 2]}]])
def test_a_document_in_pieces_is_the_same_text(cases):
    others = {"old": '\n  "cases": [', "inner": {"cases": []}}
    pieces = as_json.with_items(as_json.document([], **others, cases=[], last=1), "cases", cases)
    assert "".join(pieces) == as_json.document([], **others, cases=cases, last=1)
