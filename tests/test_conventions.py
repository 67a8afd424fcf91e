"""The source keeps the conventions that no linter here knows."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

import apidoc

ROOT = Path(apidoc.__file__).parent


@pytest.fixture(scope="module")
def modules():
    return {str(path.relative_to(ROOT)): ast.parse(path.read_bytes()) for path in ROOT.rglob("*.py")}


def classes(module):
    return [node for node in ast.walk(module) if isinstance(node, ast.ClassDef)]


def test_every_module_and_class_says_what_it_is(modules):
    undocumented = [
        f"{path}: {getattr(node, 'name', 'the module')}"
        for path, module in modules.items()
        for node in (module, *classes(module))
        if not ast.get_docstring(node)
    ]
    assert undocumented == []


def test_each_folder_of_tests_has_a_folder_of_source():
    tests = Path(__file__).parent
    folders = {path.parent.relative_to(tests) for path in tests.rglob("test_*.py")}
    unmatched = {folder.as_posix() for folder in folders if not (ROOT / folder / "__init__.py").exists()}
    assert unmatched == {"examples", "released"}


def test_a_class_name_has_one_meaning(modules):
    places = defaultdict(list)
    for path, module in modules.items():
        for node in classes(module):
            places[node.name.lstrip("_")].append(path)
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}


def test_a_docstring_opens_with_the_job(modules):
    vague = [
        f"{path}:{node.lineno}"
        for path, module in modules.items()
        for node in ast.walk(module)
        if isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Constant)
        and str(node.value.value).lstrip().startswith(("This ", "These "))
    ]
    assert vague == []


def test_a_group_that_is_repeated_possessively_is_atomic(modules):
    """Before Python 3.11.5, `(?:…)*+` keeps the text that its last, failed try read. `(?>…)*+` does not."""
    unsafe = []
    for path, module in modules.items():
        for node in ast.walk(module):
            text = node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
            opened = []
            for mark in re.findall(r"\\.|\[(?:\\.|[^\]\\\n])*\]|\((?:\?:)?|\)(?:[*+?]\+)?", text):
                if mark[0] == "(":
                    opened.append(mark)
                elif mark[0] == ")" and opened and opened.pop() == "(?:" and mark != ")":
                    unsafe.append(f"{path}:{node.lineno}")
    assert unsafe == []
