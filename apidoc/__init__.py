"""apidoc compares a C or C++ library's API between releases, and checks its release notes.

The names in ``__all__`` are public. Every module below this package is private, apart from
``apidoc.sphinx`` and ``apidoc.breathe`` as the names of the Sphinx extensions.
"""

from typing import TYPE_CHECKING

from apidoc.errors import ApidocError

if TYPE_CHECKING:
    from apidoc.project import Project

__version__ = "0.3.0"
__all__ = ["ApidocError", "Project", "__version__"]


def __getattr__(name: str) -> object:
    # Loaded on first use: the parser's worker process imports this package and needs none of it.
    if name == "Project":
        from apidoc.project import Project

        return Project
    raise AttributeError(f"module 'apidoc' has no attribute {name!r}")
