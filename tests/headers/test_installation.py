import pytest

from apidoc.errors import ApidocError
from apidoc.headers.installation import require_libclang


def test_the_clang_package_is_named_when_it_hides_libclang(tmp_path, monkeypatch):
    require_libclang()
    (tmp_path / "clang-17.0.6.dist-info").mkdir()
    (tmp_path / "clang-17.0.6.dist-info/METADATA").write_text("Name: clang\nVersion: 17.0.6\n")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ApidocError, match="pip uninstall clang"):
        require_libclang()
