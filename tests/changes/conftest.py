import pytest

from apidoc.changes.compare import compare


@pytest.fixture
def changes(parse):
    """The changes between two texts of a header, or two sets of headers."""

    def between(old, new, **settings):
        apis = [parse(text, **settings) for text in (old, new)]
        assert [api.unreadable for api in apis] == [(), ()]
        return compare(*apis)

    return between
