from pathlib import Path

import pytest

from apidoc import ApidocError
from apidoc.config import Overrides, parse_settings

CLEAN = 'name = "内核"\n\n[headers]\npaths = ["include/*.h"]\n\n[[notes]]\npath = "NEWS"\nlanguage = "zh"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            '\n[headers]\npath = ["k.h"]',
            "apidoc.toml:3: `headers.path`: there is no such setting. Did you mean `paths`?",
        ),
        (
            '[Headers]\npaths = ["k.h"]',
            "apidoc.toml:1: `Headers`: there is no such setting. Did you mean `headers`?",
        ),
        ("[headers]\ninclude-dirs = []", "Did you mean `include_dirs`?"),
        ('[headers]\npaths = "k.h"', "apidoc.toml:2: `headers.paths`: Expected a list in [brackets]"),
        (
            '[[notes]]\npath = "A"\n[[notes]]\npath = "B"\nlanguage = "fr"',
            ":5: `notes[1].language`: write one of 'en', 'zh'",
        ),
        ('[notes]\npath = "A"', "[[notes]]"),
        ('[[notes]]\npath = "A"\nencoding = "rot13"', "not an encoding"),
        ('[rules]\nslower = "off"\nundocumented = "fatal"', ":3: `rules.undocumented`: write one of"),
        ('[[waivers]]\nrule = "slower"', "`reason` is missing"),
        ('[[waivers]]\nrule = "slower"\nreason = " "', ":3: `waivers[0].reason`: it must not be empty"),
        ('[headers]\ndefines = ["-include /etc/passwd"]', "is not a define"),
        ("schema = 2", "Upgrade apidoc"),
        ("schema = 2\nnew_setting = 1", "Upgrade apidoc"),
        ('\n\npaths = ["include\\k.h"]', "line 3"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("\n" + "a.'b'. " * 500 + "c = 1", "more than 64 parts (at line 2)"),
        ("a = " + "9" * 5000, "not valid TOML"),
    ],
)
def test_an_error_names_the_line_the_setting_and_the_remedy(text, message):
    with pytest.raises(ApidocError) as error:
        parse_settings(text.encode(), "apidoc.toml")
    assert message in str(error.value)


@pytest.mark.parametrize(
    "saved",
    [CLEAN.encode("utf-8-sig"), CLEAN.replace("\n", "\r\n").encode(), CLEAN.replace("zh", "ZH").encode()],
)
def test_settings_as_people_save_and_type_them(saved):
    assert parse_settings(saved, "apidoc.toml") == parse_settings(CLEAN.encode(), "apidoc.toml")


@pytest.mark.parametrize("encoding", ["gbk", "utf-16"])
def test_another_encoding_is_named(encoding):
    with pytest.raises(ApidocError, match="Save it as UTF-8"):
        parse_settings(CLEAN.encode(encoding), "apidoc.toml")


def test_pyproject_counts_only_with_its_own_table():
    assert parse_settings(b'[tool.apidoc]\nname = "K"', "pyproject.toml").name == "K"
    assert parse_settings(b'[project]\ndependencies = ["kernel-apidoc"]', "pyproject.toml") is None


def test_a_flag_replaces_its_list_and_keeps_the_rest():
    settings = Overrides(headers=("k.h",), notes=("NEWS", "B")).applied_to(
        parse_settings(CLEAN.encode(), "a.toml")
    )
    assert (settings.name, settings.headers.paths) == ("内核", ("k.h",))
    assert [(notes.path, notes.language) for notes in settings.notes] == [("NEWS", "zh"), ("B", None)]


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parents[2] / "examples").glob("*.toml")), ids=lambda p: p.name
)
def test_the_examples_load(path):
    assert parse_settings(path.read_bytes(), path.name).name
