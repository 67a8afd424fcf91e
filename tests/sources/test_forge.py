"""What a remote's URL says of the project's pages."""

import pytest

from apidoc.sources.forge import Forge, forge_of


@pytest.mark.parametrize(
    ("remote", "forge"),
    [
        ("git@github.com:team/k.git", Forge(False, "https://github.com/team/k")),
        ("git@github.com:1024/k.git", Forge(False, "https://github.com/1024/k")),
        ("git@gitlab.com:team/github-tools.git", Forge(True, "https://gitlab.com/team/github-tools")),
        ("https://u:secret@gitlab.example.org:8443/a/k/", Forge(True, "https://gitlab.example.org:8443/a/k")),
        ("ssh://git@gitlab.com:22/team/k", Forge(True, "https://gitlab.com/team/k")),
        ("git@github-work:team/k.git", Forge(False, None)),
        ("https://example.org/github.com/team/k", None),
        ("/home/me/github/k", None),
        (None, None),
    ],
)
def test_the_host_alone_decides(remote, forge):
    assert forge_of(remote) == forge
