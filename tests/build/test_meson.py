"""What meson.build files install and configure."""

import pytest

from apidoc.build.reader import read_build

START = "project('k', 'c', version: '1.2.3')\n"
OPTIONS = "option('x', type: 'boolean', value: false)\noption('y', type: 'feature')\n"


@pytest.mark.parametrize(
    ("text", "letters"),
    [
        ("h = ['a.h']\nh += files('b.h')\ninstall_headers(h, subdir: 'k')", "ab"),
        ("foreach n : ['d', 'e']\n  install_headers('include' / 'k' / '@0@.h'.format(n))\nendforeach", "de"),
        ("foreach n, on : {'a': true}\n  install_headers(f'@n@.h')\nendforeach", "a"),
        ("subdir('src')\ninstall_headers(inner)", "c"),
        ("install_subdir('include/k', install_dir: 'include', exclude_directories: 'detail')", "de"),
        ("install_data('a.h', install_dir: get_option('includedir'))\ninstall_data('b.h')", "a"),
        ("h = ['a.h']\nif get_option('x')\n  h += 'b.h'\nendif\ninstall_headers(h)", "ab"),
        ("if not get_option('x')\n  subdir_done()\nendif\ninstall_headers('a.h')", "a"),
        ("h = ['a.h']\nif host_machine.system() == 'windows'\n  h += 'b.h'\nendif\ninstall_headers(h)", "a"),
        ("import('fs').copyfile('a.h', install: true, install_dir: 'include')", "a"),
        ("import('fs').copyfile('a.h', install_dir: 'include')", ""),
        (
            "foreach h : ['a.h', 'b.h']\nif not get_option('x')\nbreak\nendif\n"
            "install_headers(h)\nendforeach",
            "ab",
        ),
        ("configure_file(input: 'a.h', output: 'z.h', copy: true, install_dir: 'include')", "a"),
    ],
)
def test_installed_headers(installed, text, letters):
    files = {
        "meson.build": START + text,
        "meson_options.txt": OPTIONS,
        "src/meson.build": "inner = files('c.h')",
    }
    assert installed(files) == letters


def test_a_template_gets_the_default_build_s_values(configured):
    text = (
        "c = configuration_data()\nc.set('MINOR', meson.project_version().split('.')[1].to_int())\n"
        "c.set('X', get_option('x'))\nc.set10('Y', get_option('y').allowed())\nc.set_quoted('N', 'k')\n"
        "if get_option('x')\n  c.set('MINOR', 9)\nendif\n"
        "if meson.get_compiler('c').compiles('')\n  c.set('T', 'long')\nelse\n  c.set('T', 'int')\nendif\n"
        "configure_file(input: 'k.txt', output: 'k.h', configuration: c)"
    )
    template = "#mesondefine X\n#mesondefine Y\n#mesondefine N\n@MINOR@ @T@"
    files = {"meson.build": START + text, "meson.options": OPTIONS, "k.txt": template}
    assert configured(files, "k.txt") == '#define Y 1 #define N "k" 2 __unset_T__'


def test_a_file_that_does_not_parse_is_recorded_without_output(tree, capsys):
    build = read_build(tree({"meson.build": START + "f(a: 1, a: 2)\ninstall_headers('a.h'"}))
    assert list(map(str, build.unresolved)) == ["meson.build:3"]
    assert tuple(capsys.readouterr()) == ("", "")
