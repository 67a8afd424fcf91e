"""The sentences of templates/phrases/, in each language."""

import tomllib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# The wheel holds the templates inside the package; a source checkout has them beside it.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"


@cache
def _phrases(language: str) -> dict[str, str]:
    files = sorted((TEMPLATES / "phrases").glob("*.toml"))
    return {
        key: text for path in files for key, text in tomllib.loads(path.read_text("utf-8"))[language].items()
    }


def phrase(language: str, key: str, /, **values: object) -> str:
    """A sentence of templates/phrases/. One written as `singular|plural` is chosen by the value `n`."""
    forms = _phrases(language)[key].split("|")
    return forms[0 if values.get("n") == 1 else -1].format(**values)
