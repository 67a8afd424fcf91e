"""The Jinja environment: sandboxed, with a project's own templates ahead of the shipped ones."""

import tomllib
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Literal

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from rich.cells import cell_len

from apidoc.errors import ApidocError
from apidoc.report import escaping

Markup = Literal["markdown", "rst"]
TemplateSource = Callable[[str], str | None]
"""Gives a project's own text for a template's name, if it has one."""

_PACKAGE = Path(__file__).parent.parent
# The wheel holds the templates inside the package; a source checkout has them beside it.
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
SUFFIXES: dict[Markup, str] = {"markdown": "md", "rst": "rst"}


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


def render(
    name: str, markup: Markup, language: str = "en", own: TemplateSource | None = None, /, **variables: object
) -> str:
    """Render `NAME.md.j2` or `NAME.rst.j2`."""
    return render_file(f"{name}.{SUFFIXES[markup]}.j2", language, own, **variables)


def render_file(
    file: str, language: str = "en", own: TemplateSource | None = None, /, **variables: object
) -> str:
    """Render a template by its file name. HTML and SVG templates escape their values unasked."""
    try:
        return _environment(file.partition(".")[2], language, own).get_template(file).render(variables)
    except jinja2.TemplateSyntaxError as error:
        raise ApidocError(
            f"Template {error.name}:{error.lineno}: {error.message}. Mend that line."
        ) from error
    except (
        jinja2.TemplateError,
        ArithmeticError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        raise ApidocError(
            f"Template {file}, or one that it includes, failed: {error}. "
            "The manual's page on templates lists the variables."
        ) from error


@cache
def _environment(suffix: str, language: str, own: TemplateSource | None) -> jinja2.Environment:
    loaders: list[jinja2.BaseLoader] = [jinja2.FunctionLoader(own)] if own else []
    environment = ImmutableSandboxedEnvironment(
        loader=jinja2.ChoiceLoader([*loaders, jinja2.FileSystemLoader(TEMPLATES)]),
        autoescape=suffix in ("html.j2", "svg.j2"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    is_rst = suffix == "rst.j2"
    environment.filters["text"] = escaping.rst if is_rst else escaping.markdown
    environment.filters["code"] = escaping.rst_code if is_rst else escaping.markdown_code
    environment.filters["underline"] = lambda title, mark: f"{title}\n{mark * max(cell_len(title), 4)}"
    environment.globals.update(say=partial(phrase, language), language=language)
    return environment
