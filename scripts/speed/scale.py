"""Large headers, histories and changelogs, each against a tenth of itself. In step with the work is 10."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from timing import measure, report


def declarations(first, last):
    return "".join(
        f"/** Runs kernel {n}.\n * @param queue The queue.\n * @param size The size.\n * @return Zero. */\n"
        f"K_API int k_run{n}(sdk_queue queue, size_t size);\n"
        for n in range(first, last)
    )


def section(version, first, last):
    return f"## {version}\n\n### Added\n\n" + "".join(f"- `k_run{n}`\n" for n in range(first, last)) + "\n"


def repository(folder, releases):
    """A repository of (tag, header, changelog) releases."""
    stream = b""
    for day, (tag, header, changelog) in enumerate(releases, start=1):
        text = f"commit refs/heads/main\ncommitter k <k@example.org> {day * 86400} +0000\ndata 0\n"
        for path, content in (("include/k.h", header), ("CHANGELOG.md", changelog)):
            text += f"M 644 inline {path}\ndata {len(content)}\n{content}\n"
        stream += f"{text}reset refs/tags/{tag}\nfrom refs/heads/main\n\n".encode()
    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", folder], check=True)
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=stream, check=True)


def many_functions(count):
    """A tenth of them are new, and a tenth are gone."""
    step = count // 10
    notes = section("1.1.0", count, count + step) + section("1.0.0", 0, 1)
    return [("v1.0.0", declarations(0, count), ""), ("v1.1.0", declarations(step, count + step), notes)]


def many_tags(count):
    """Each release adds one function to a hundred, and drops one."""
    return [(f"v1.{n}.0", declarations(n, n + 100), "") for n in range(count)]


def long_changelog(kilobytes):
    earlier = [section(f"0.{n}.0", 0, 80) for n in range(kilobytes, 0, -1)]
    notes = "".join([section("1.1.0", 80, 81), section("1.0.0", 0, 80), *earlier])[: kilobytes * 1000]
    return [("v1.0.0", declarations(0, 80), ""), ("v1.1.0", declarations(0, 81), notes)]


CASES = [
    ("functions", 20_000, many_functions, ["diff", "check", "notes"]),
    ("tags", 400, many_tags, ["history"]),
    ("kB of changelog", 5_000, long_changelog, ["check"]),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    for unit, size, make, commands in CASES:
        with tempfile.TemporaryDirectory() as scratch:
            folders = {count: Path(scratch, str(count)) for count in (size // 10, size)}
            for count, folder in folders.items():
                repository(folder, make(count))
            for command in commands:
                tenth, whole = (
                    measure(["apidoc", "-C", folder, command, "--no-cache"], runs)
                    for folder in folders.values()
                )
                report(f"{command}, {size // 10:,} {unit}", tenth, tenth)
                report(f"{command}, {size:,} {unit}", whole, tenth)


if __name__ == "__main__":
    main()
