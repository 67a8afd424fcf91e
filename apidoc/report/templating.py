"""The Jinja environment: sandboxed, with a project's own templates ahead of the shipped ones."""

from collections.abc import Callable
from functools import cache, partial
from typing import Literal

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment
from rich.cells import cell_len

from apidoc.errors import ApidocError
from apidoc.report import escaping
from apidoc.report.phrases import TEMPLATES, phrase

__all__ = ["TEMPLATES", "Markup", "TemplateSource", "phrase", "render", "render_file"]

Markup = Literal["markdown", "rst"]
TemplateSource = Callable[[str], str | None]
"""Gives a project's own text for a template's name, if it has one."""

SUFFIXES: dict[Markup, str] = {"markdown": "md", "rst": "rst"}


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
