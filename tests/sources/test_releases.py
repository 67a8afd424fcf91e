import pytest

from apidoc.sources.releases import find_releases
from apidoc.sources.repository import Tag


@pytest.mark.parametrize(
    ("tags", "releases"),
    [
        ("v0.2 v0.10.0 v0.9.1", "v0.2 v0.9.1 v0.10.0"),
        ("v1.0.0-rc.1 v1.0.0 v1.1.0rc2 v1.1-beta", "v1.0.0"),
        ("curl-8_4_0 tiny-curl-8_4_0 curl-8_5_0 curl-8_10_0", "curl-8_4_0 curl-8_5_0 curl-8_10_0"),
        ("rocm-5.7.1 rocm-test-09212024 rocm-6.0.0", "rocm-5.7.1 rocm-6.0.0"),
        ("v2.18.1-1 v2.18.3-1 v2.9.9-1", "v2.9.9-1 v2.18.1-1 v2.18.3-1"),
        ("v3.8 v3.9-pc v3.9 nightly", "v3.8 v3.9"),
        (
            "release-3.4.0 release-3.5.0 v3.6.0 v3.7.0 v3.8.0",
            "release-3.4.0 release-3.5.0 v3.6.0 v3.7.0 v3.8.0",
        ),
        ("1.0 v1.1 V1.2", "1.0 v1.1 V1.2"),
        ("v1.2 v1.2.0", "v1.2.0"),
        ("k_1_1_1 k_1_1_1a k_1_1_2", "k_1_1_1 k_1_1_1a k_1_1_2"),
        ("k-8_20_0 k-8_21_0 rc-8_22_0-1 rc-8_22_0-2", "k-8_20_0 k-8_21_0"),
        ("r9 r10", "r9 r10"),
        ("v1.0.0 python-0.3.0 v1.1.0", "v1.0.0 v1.1.0"),
    ],
)
def test_releases_are_the_final_tags_of_the_main_line_in_order_of_version(tags, releases):
    found = find_releases(Tag(name, name, time, "") for time, name in enumerate(tags.split()))
    assert [release.tag for release in found] == releases.split()


def test_a_pattern_picks_another_line():
    tags = [Tag(name, name, 0, "") for name in ("v1.0", "v1.1", "python-0.3")]
    assert [release.tag for release in find_releases(tags, "python-*")] == ["python-0.3"]
