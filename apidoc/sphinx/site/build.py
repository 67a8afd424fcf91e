"""Builds a site in a folder of the cache, from which it is then published.

Sphinx keeps its state as pickles, and loading one runs code. So that state never lies where a repository
could supply it, as it could in the output folder.
"""

import html
import io
import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import filelock
from msgspec.structs import replace
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from apidoc.cache import cache_key, code_digest
from apidoc.children import can_fork
from apidoc.children.meanwhile import meanwhile
from apidoc.errors import ApidocError
from apidoc.notes.files import readable_notes
from apidoc.notes.sources import require_no_loose_text
from apidoc.project import Project
from apidoc.release.library import Library
from apidoc.render.escaping import one_line
from apidoc.render.phrases import TEMPLATES
from apidoc.sphinx.context import Context
from apidoc.sphinx.domain import ApidocDomain
from apidoc.sphinx.site.pages import SOURCE
from apidoc.sphinx.site.plan import site_pages
from apidoc.sphinx.site.publish import default_output, publish, require_ours
from apidoc.sphinx.site.workers import supervised_workers
from apidoc.sphinx.views.releases import Checked, checked_view, release_view
from apidoc.workspace.series import with_series
from apidoc.workspace.workspace import Workspace

_SITES_KEPT = 4
_LEAST_TO_SHARE = 8
_KEY_LENGTH = 16
_MOST_PROCESSES = 8
_SIDEBAR = ("brand", "search", "scroll-start", "apidoc", "scroll-end")


class Built(NamedTuple):
    """The outcome of a build: how many pages the site has, how many were rebuilt, and what went wrong."""

    folder: Path
    pages: int
    rebuilt: int
    problems: list[str]
    """Warnings, and what the check found or could not do."""


def build_site(project: Project, output: Path | None, folders: Sequence[str] = ()) -> Built:
    with project.opened() as library:
        return _build(with_series(library.workspace, folders), output or default_output(library.workspace))


def _build(workspace: Workspace, output: Path) -> Built:
    require_ours(output)
    context = _context(workspace)
    if workspace.overrides.notes:
        require_no_loose_text(context.library.release(None, None).notes)
    pages = context.view(site_pages)
    releases = [page.subject for page in pages.values() if page.kind == "release"]
    checked = _checked(context, releases)
    key = cache_key(str(workspace.root), str(output.resolve()))
    try:
        with _work_folder(workspace.cache.folder, key) as folder:
            _write_sources(folder, pages)
            rebuilt, warnings = _run_sphinx(context, folder)
            publish(folder / "html", output)
    except OSError as error:
        raise ApidocError(
            f"Could not build the site: {error}. It is built in apidoc's cache and then copied to "
            f"{output}, so both need room; APIDOC_CACHE_DIR moves the cache."
        ) from error
    return Built(output, len(pages), rebuilt, [*warnings, *_check_summary(checked)])


def _checked(context: Context, releases: Sequence[str]) -> dict[str, Checked]:
    """Make the views of the releases. Another core fills the cache with those of every second one."""

    def view(release: str) -> Checked:
        context.view(release_view, release)
        return context.view(checked_view, release)

    workspace = context.library.workspace
    theirs = releases[1::2] if workspace.cache.folder and len(releases) >= _LEAST_TO_SHARE else ()
    checked = {}
    with ExitStack() as stack:
        if theirs and can_fork():
            workspace.close()  # so that each process starts its own git and parsers
            wait = stack.enter_context(meanwhile(lambda: len(list(map(view, theirs)))))
        else:
            wait = None
        advance = stack.enter_context(workspace.progress("Comparing releases", len(releases)))
        for release in sorted(releases, key=theirs.__contains__):
            if wait and release in theirs:
                wait()
            checked[release] = view(release)
            advance()
    return {release: checked[release] for release in releases}


def _check_summary(checked: dict[str, Checked]) -> Iterator[str]:
    for failure in dict.fromkeys(result.failure for result in checked.values() if result.failure):
        names = (name for name, result in checked.items() if result.failure == failure)
        yield f"{', '.join(names)} could not be checked: {failure}"
    if counts := [f"{name} ({len(result.findings)})" for name, result in checked.items() if result.findings]:
        yield f"The check has findings, shown on these pages: {', '.join(counts)}."


def _context(workspace: Workspace) -> Context:
    # A site is published, so only the command line can make it show what lies outside the repository.
    settings = workspace.settings
    named = {name: source for name, source in settings.sources.items() if name in workspace.overrides.sources}
    confined = workspace.with_settings(replace(settings, sources=named))
    notes = readable_notes(confined, confined.current)
    return Context(Library(confined, outside_sources=False), notes[0].language if notes else "en")


@contextmanager
def _work_folder(cache_folder: Path | None, key: str) -> Iterator[Path]:
    """Lock and yield this site's folder, emptied if an unfinished run or another version left it."""
    sites = cache_folder and cache_folder / "sites"
    if sites:
        with suppress(OSError):
            sites.mkdir(parents=True, exist_ok=True)
    if not (sites and os.access(sites, os.W_OK)):
        with tempfile.TemporaryDirectory(prefix="apidoc-site-") as scratch:
            yield Path(scratch)
        return
    folder = sites / key[:_KEY_LENGTH]
    with filelock.FileLock(folder.with_suffix(".lock")):
        finished = folder / f"finished-{code_digest(TEMPLATES)[:16]}"
        try:
            finished.unlink()
        except FileNotFoundError:
            shutil.rmtree(folder, ignore_errors=True)
        yield folder
        finished.touch()
    _drop_old(sites)


def _drop_old(sites: Path) -> None:
    """Delete all but the latest sites' folders, and nothing else that lies among them."""
    with suppress(OSError):  # the cache is shared, and a lock that is held is a site being built
        own = (index.parents[1] for index in sites.glob(f"{'[0-9a-f]' * _KEY_LENGTH}/source/index.rst"))
        folders = sorted(own, key=os.path.getmtime)
        for folder in folders[:-_SITES_KEPT]:
            with filelock.FileLock(folder.with_suffix(".lock"), timeout=0):
                shutil.rmtree(folder)


def _write_sources(folder: Path, docnames: Collection[str]) -> None:
    sources = folder / "source"
    present = {path.relative_to(sources).as_posix().removesuffix(".rst") for path in sources.rglob("*.rst")}
    for docname in present.difference(docnames):
        (sources / f"{docname}.rst").unlink()
        (folder / "html" / f"{docname}.html").unlink(missing_ok=True)
    for docname in set(docnames) - present:
        (sources / docname).parent.mkdir(parents=True, exist_ok=True)
        (sources / f"{docname}.rst").write_text(SOURCE, "utf-8")


def _settings(context: Context) -> dict[str, object]:
    name = one_line(context.library.workspace.name)
    return {
        "extensions": ["apidoc.sphinx.site", "sphinx.ext.githubpages"],
        "project": name,
        "language": "zh_CN" if context.language == "zh" else "en",
        "smartquotes": False,
        "templates_path": [str(TEMPLATES / "site")],
        "html_theme": "furo",
        "html_title": html.escape(name),  # Furo prints it as it is
        "html_sidebars": {"**": [f"sidebar/{part}.html" for part in _SIDEBAR]},
        "html_static_path": [str(Path(__file__).with_name("static"))],
        "html_search_language": "apidoc",
        "html_math_renderer": "mathml",
        "html_copy_source": False,
        "html_show_copyright": False,
        "html_permalinks_icon": "#",
    }


def _run_sphinx(context: Context, folder: Path) -> tuple[int, list[str]]:
    """Return the number of pages that Sphinx read, and its warnings."""
    source, log, read = folder / "source", io.StringIO(), []
    try:
        # With no folder given, docutils would take settings from a docutils.conf in the current one.
        with patch_docutils(source), docutils_namespace():
            app = Sphinx(
                source,
                None,
                folder / "html",
                folder / "doctrees",
                "html",
                _settings(context),
                status=None,
                warning=log,
                parallel=min(os.cpu_count() or 1, _MOST_PROCESSES),
            )
            ApidocDomain.of(app.env).context = context
            app.connect("env-before-read-docs", lambda app, env, docnames: read.extend(docnames))
            with supervised_workers():
                app.build()
    except SphinxError as error:
        raise ApidocError(f"Sphinx could not build the site: {error}") from error
    said = re.sub(r"\x1b\[[\d;]*m", "", log.getvalue()).strip()
    if app.statuscode:
        raise ApidocError(f"Could not build the site.\n{said}")
    return len(read), said.splitlines()
