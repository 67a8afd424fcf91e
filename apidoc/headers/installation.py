"""This module explains a parser process that died because libclang would not load."""

from apidoc.errors import ApidocError


def require_libclang() -> None:
    """PyPI's `clang` and `libclang` both install clang/cindex.py, and only the second holds the library."""
    from importlib import metadata

    if any(metadata.distributions(name="clang")):
        raise ApidocError(
            "PyPI's clang package is installed, and hides the libclang package that apidoc parses with. "
            "Run: pip uninstall clang && pip install --force-reinstall libclang. Or give apidoc an "
            "environment of its own, with pipx or uv tool."
        )
