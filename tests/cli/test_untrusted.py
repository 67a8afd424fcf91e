"""A stranger's repository can neither run anything nor reach outside itself."""

import subprocess
import sys

import pytest

SECRET = "int k_secret(void);\ntypedef char k_t;\n"
HEADER = "int k_a(void);\nstruct k_s { k_t t; };\n"


@pytest.fixture
def outside(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/secret.h").write_text(SECRET)
    return tmp_path / "outside"


@pytest.mark.parametrize("revision", [".", "HEAD"])
@pytest.mark.parametrize(
    "line",
    [
        '#include "{outside}/secret.h"',
        '#include "../../outside/secret.h"',
        '#include "link.h"',
        '#include "linked/secret.h"',
        '#include "../.git/secret.h"',
        "#define TEXT(x) #x\n#include TEXT({outside}/secret.h)",
        '#inc\\\nlude "{outside}/secret.h"',
        '%:include "{outside}/secret.h"',
        '#import "{outside}/secret.h"',
        '#if __has_include("{outside}/secret.h")\nint k_secret(void);\n#endif',
        '#include "/dev/zero"\n#include "/dev/stdin"',
    ],
)
def test_an_include_cannot_leave_the_repository(repo, outside, line, revision):
    repo.write({"include/k.h": f"{line.format(outside=outside)}\n;\n{HEADER}", ".git/secret.h": SECRET})
    (repo.path / "include/link.h").symlink_to(outside / "secret.h")
    (repo.path / "include/linked").symlink_to("../../outside")
    repo.commit()
    symbols = {symbol["name"]: symbol for symbol in repo.json("show", revision)["symbols"]}
    assert "k_a" in symbols and not {"k_secret", "k_t"} & symbols.keys()
    assert symbols["k_s"]["size"] is None


@pytest.mark.parametrize(
    "settings",
    [
        '[headers]\npaths = ["../outside/*.h"]',
        '[headers]\npaths = ["{outside}/secret.h"]',
        '[headers]\ninclude_dirs = ["{outside}"]',
        '[releases]\nbaseline = "../outside"',
        '[releases]\nbaseline = "{outside}"',
    ],
)
def test_a_setting_cannot_leave_the_repository(repo, outside, settings):
    repo.commit({"include/k.h": HEADER, "apidoc.toml": settings.format(outside=outside)}, tag="v1.0.0")
    repo.commit()
    result = repo.run("diff", exit=2)
    assert "k_secret" not in result.output and "outside" in result.stderr


def test_settings_that_are_a_link_to_another_place_are_not_read(repo, outside):
    (outside / "private.toml").write_text("password = 1")
    (repo.path / "apidoc.toml").symlink_to(outside / "private.toml")
    repo.commit({"include/k.h": HEADER})
    message = repo.run("show", exit=2).stderr
    assert "leads outside" in message and "password" not in message


def test_a_name_that_starts_with_a_dash_is_no_option_to_git(repo, tmp_path):
    option = f"--output={tmp_path}/written"
    repo.commit({"include/k.h": HEADER, "CHANGELOG.md": "## 1.1.0\n\n- Added k_b.\n"})
    repo.git("update-ref", "refs/tags/--output=1.0.0", "HEAD")
    repo.commit({"include/k.h": HEADER + "int k_b(void);"})
    repo.git("update-ref", "refs/tags/--output=1.1.0", "HEAD")
    assert "k_b" in repo.run("notes", "--commits").stdout
    repo.run("diff", "--", option, exit=2)
    repo.run("check", f"--base={option}", exit=2)
    assert not (tmp_path / "written").exists() and repo.git("status", "--porcelain") == ""


def test_text_cannot_steer_a_terminal_or_a_runner(repo):
    text = "/** Clears\x1b]0;title\x07 ##[error] [bold]it. */\nint k_a(void);\n#error \x1b[1m"
    repo.commit({"include/k\x1b[2J.h": text})
    output = repo.run("show").output
    assert "\x1b" not in output and "##[" not in output and "[bold]it" in output


@pytest.mark.parametrize("command", ["diff", "notes", "check", "coverage"])
def test_reading_runs_nothing_from_the_repository(repo, tmp_path, command):
    marker = tmp_path / "ran"
    trap = f"open({str(marker)!r}, 'w')"
    modules = {f"{name}.py": trap for name in ("click", "git", "msgspec", "clang", "sitecustomize")}
    settings = f'[bench]\nbuild = "touch {marker}"\nrun = "touch {marker}"\n'
    files = {"include/k.h": HEADER, "CHANGELOG.md": "## 1.0.0\n", "apidoc.toml": settings}
    repo.commit(files | modules, tag="v1.0.0")
    repo.git("config", "core.fsmonitor", f"touch {marker}")
    subprocess.run([sys.executable, "-m", "apidoc", command, "--no-cache"], cwd=repo.path, check=True)
    assert not marker.exists()
