"""Renders templates in a sandbox, with a project's own templates ahead of the shipped ones."""

import traceback
from collections.abc import Mapping
from functools import cache, partial
from typing import Literal

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from apidoc.errors import ApidocError
from apidoc.render import escaping
from apidoc.render.phrases import TEMPLATES, phrase

Markup = Literal["markdown", "rst"]
TemplateSource = Mapping[str, str]
"""The texts of a project's own templates, by name."""

_SUFFIXES = {"markdown": "md", "rst": "rst", "text": "txt"}


def template_file(name: str, markup: escaping.FileMarkup) -> str:
    return f"{name}.{_SUFFIXES[markup]}.j2"


def render(
    name: str,
    markup: escaping.FileMarkup,
    language: str = "en",
    own: TemplateSource | None = None,
    /,
    **variables: object,
) -> str:
    """Render a markup's form of a template, such as `NAME.md.j2`."""
    return render_file(template_file(name, markup), language, own, **variables)


def render_file(
    file: str, language: str = "en", own: TemplateSource | None = None, /, **variables: object
) -> str:
    """Render a template. HTML and SVG are escaped by default. With `own`, variables must be picklable."""
    if not own:
        return _shipped(file.partition(".")[2], language).get_template(file).render(variables)
    from apidoc.render.confinement import run_confined

    return run_confined(f"The template {file}", partial(_render_own, file, language, dict(own), variables))


def _render_own(file: str, language: str, own: dict[str, str], variables: dict[str, object]) -> str:
    loader = jinja2.FunctionLoader(lambda name: (own[name], name, None) if name in own else None)
    try:
        return _environment(file.partition(".")[2], language, loader).get_template(file).render(variables)
    except MemoryError:
        raise
    except Exception as error:  # a template can raise anything
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in own]
        place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else file
        problem = f"there is no template {error}" if isinstance(error, jinja2.TemplateNotFound) else error
        raise ApidocError(
            f"Template {place}: {str(problem)[:500].rstrip('.')}. Fix it; the manual's page on templates "
            "lists the variables."
        ) from error


@cache
def _shipped(suffix: str, language: str) -> jinja2.Environment:
    return _environment(suffix, language)


def _environment(suffix: str, language: str, *first: jinja2.BaseLoader) -> jinja2.Environment:
    environment = ImmutableSandboxedEnvironment(
        loader=jinja2.ChoiceLoader([*first, jinja2.FileSystemLoader(TEMPLATES)]),
        autoescape=suffix in ("html.j2", "svg.j2"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    is_rst = suffix == "rst.j2"
    environment.filters["text"] = escaping.rst if is_rst else escaping.markdown
    environment.filters["code"] = escaping.rst_code if is_rst else escaping.markdown_code
    environment.filters["width"] = escaping.title_width
    environment.globals.update(say=partial(phrase, language), language=language)
    return environment
