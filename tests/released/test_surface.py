"""What programs written against release 0.1.0 rely on. stored/surface.json lists it; more may be added."""

import inspect
import json
import re
from pathlib import Path

import pytest

import apidoc

SURFACE = json.loads((Path(__file__).parent / "stored/surface.json").read_text("utf-8"))


def options_in(help_text):
    """Each flag, and each choice of a flag as `--format=json`."""
    found = set()
    for line in re.findall(r"^  (-\S.*?)(?:  |$)", help_text.partition("Options:")[2], re.MULTILINE):
        flags = re.findall(r"(?:^|, )(-[\w-]+)", line)
        choices = re.search(r"\[([\w|]+)\]$", line)
        found.update(flags)
        found.update(f"{flags[-1]}={choice}" for choice in (choices[1].split("|") if choices else ()))
    return found


def fields_in(value, path=""):
    """The path of every field, such as `changes.name`."""
    if isinstance(value, list):
        return {field for item in value for field in fields_in(item, path)}
    if isinstance(value, dict):
        below = {field for key, item in value.items() for field in fields_in(item, f"{path}{key}.")}
        return below | {path + key for key in value}
    return set()


def parameters_of(method):
    """The parameters that may be given by position, in order, and those that need their name."""
    parameters = list(inspect.signature(getattr(apidoc.Project, method)).parameters.values())[1:]
    return (
        [parameter.name for parameter in parameters if parameter.kind != parameter.KEYWORD_ONLY],
        [parameter.name for parameter in parameters if parameter.kind == parameter.KEYWORD_ONLY],
    )


@pytest.mark.parametrize("command", SURFACE["flags"])
def test_commands_keep_their_flags(library, command):
    help_text = library.run(*command.split()[1:], "--help").stdout
    assert set(SURFACE["flags"][command].split()) <= options_in(help_text)


@pytest.mark.parametrize("command", SURFACE["json"])
def test_json_keeps_its_fields(library, command):
    document = library.json(*command.split(), exit=1 if command.startswith("check") else 0)
    assert document["schema"] == 1
    assert set(SURFACE["json"][command].split()) <= fields_in(document)


def test_rule_ids_are_listed_and_can_be_set(copy):
    assert set(SURFACE["rules"]) <= set(copy.run("rules").stdout.split())
    copy.write({"apidoc.toml": "[rules]\n" + "".join(f'{rule} = "off"\n' for rule in SURFACE["rules"])})
    assert not {finding["rule"] for finding in copy.json("check", "v2.0.0")["findings"]} & {*SURFACE["rules"]}


@pytest.mark.parametrize("method", SURFACE["python"])
def test_methods_keep_their_arguments(method):
    released_positional, released_named = (names.split() for names in SURFACE["python"][method])
    positional, named = parameters_of(method)
    assert positional[: len(released_positional)] == released_positional
    assert set(released_named) <= {*positional, *named}


def missing(value, attributes):
    return [name for name in attributes.split() if not hasattr(value, name)]


def test_results_keep_their_attributes(library):
    project = apidoc.Project(library.path)
    api, diff, history = project.api("v2.0.0"), project.diff("v1.0.0", "v2.0.0"), project.history()
    check, coverage = project.check(new="v2.0.0"), project.coverage("v2.0.0", since="v1.0.0")
    expected = [
        ([api], "symbols diagnostics"),
        (api.symbols, "name kind declaration file line group brief deprecated replacement profiles"),
        (api.symbols, "returns params inline value"),
        ([diff], "old new bump changes diagnostics"),
        (diff.changes, "name kind change breaking replacement affects follows routine"),
        ([history], "releases unreadable symbols diagnostics"),
        ([check, project.check_all()], "findings releases not_run passes diagnostics"),
        (check.findings, "rule severity symbol kind change release file line message suggestion"),
        (project.bench_compare("v1.0.0", "v2.0.0").cases, "name ratio verdict"),
        (coverage.functions, "name documented tested benchmarked exported"),
        (coverage.cells, "op backend dtype claimed implemented tested"),
    ]
    for values, attributes in expected:
        assert [missing(value, attributes) for value in values][:1] == [[]]
    assert (diff.old, diff.new, diff.bump) == ("v1.0.0", "v2.0.0", "major")
    assert not check.passes(strict=False)
    assert "``k_sum``" in project.notes(new="v2.0.0", markup="rst", language="zh", generated=True)


def test_a_call_that_cannot_do_its_job_raises_the_public_error(library):
    assert {"ApidocError", "Project", "__version__"} <= set(apidoc.__all__)
    with pytest.raises(apidoc.ApidocError, match="v9"):
        apidoc.Project(library.path).api("v9")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_phrases_keep_their_keys_and_need_no_more_values(copy, language):
    calls = [
        "say({!r}, {})".format(key, ", ".join(f"{name}=2" for name in values.split()))
        for key, values in SURFACE["phrases"].items()
    ]
    copy.write({"templates/notes.md.j2": "".join(f"<{{{{ {call} }}}}>\n" for call in calls)})
    assert len(copy.run("notes", "v2.0.0", "--language", language).stdout.splitlines()) == len(calls)


def test_directives_keep_their_options(copy):
    from sphinx.cmd.build import build_main

    directives = [
        "reference:: k_run k_s*\n   :kind: function",
        "reference::\n   :group: Sum\n   :no-index:",
        "notes:: v2.0.0\n   :findings:\n   :no-title:",
        "changes:: v1.0.0 v2.0.0",
        "benchmarks:: v2.0.0",
        "history:: k_*",
        "deprecated::",
        "coverage:: k_*",
    ]
    pages = {f"docs/page{number}.rst": text for number, text in enumerate(directives)}
    copy.write({path: f":orphan:\n\nPage\n====\n\n.. apidoc:{text}\n" for path, text in pages.items()})
    configuration = """
extensions = ["apidoc.sphinx"]
apidoc_root = ".."
apidoc_config = "../apidoc.toml"
apidoc_check = True
"""
    copy.write({"docs/conf.py": configuration, "docs/index.rst": "K\n=\n"})
    docs, output, log = (copy.path / name for name in ("docs", "output", "log"))
    assert build_main(["-q", "-b", "text", "-w", str(log), str(docs), str(output)]) == 0
    assert "ERROR" not in log.read_text()
    assert "apidoc.missing-from-notes" in log.read_text()
    for path in pages:
        assert "k_" in (output / Path(path).with_suffix(".txt").name).read_text("utf-8"), path
