"""g++ is the oracle, in both directions.

A caller that it accepts against OLD and refuses against NEW must be reported as a source break, and a certain
source break must have such a caller. A change of size must be reported as a binary break. APIDOC_PAIRS and
APIDOC_SEED in the environment give a longer or another run.
"""

import os
import re
import subprocess
from collections import defaultdict
from itertools import count
from random import Random

import pytest

from tests.changes.generated_cpp_pairs import PRELUDE, draw_pair

BATCH = 250
FIRST_SEED = int(os.environ.get("APIDOC_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("APIDOC_PAIRS", BATCH)) // BATCH)
STRICT = ["-pedantic-errors", "-Wno-narrowing"]


def refused_lines(lines):
    # Unless it is pedantic, g++ resolves some ambiguous calls.
    command = [
        "g++",
        "-std=gnu++20",
        "-fsyntax-only",
        *STRICT,
        "-fno-diagnostics-show-caret",
        "-xc++",
        "-",
    ]
    errors = subprocess.run(command, input=PRELUDE + "\n".join(lines), capture_output=True, text=True).stderr
    return {int(line) - 2 for line in re.findall(r"^<stdin>:(\d+):\d+: error", errors, re.MULTILINE)}


def in_namespace(number, text):
    return f"namespace p{number} {{ {text} }}"


def valid_pairs(draw):
    """Return a batch of pairs whose headers both compile."""
    pairs = [draw_pair(draw) for _ in range(BATCH * 3 // 2)]
    lines = [
        in_namespace(f"{n}_{s}", text) for n, p in enumerate(pairs) for s, text in enumerate((p.old, p.new))
    ]
    invalid = {line // 2 for line in refused_lines(lines)}
    return [pair for number, pair in enumerate(pairs) if number not in invalid][:BATCH]


def compiling(headers, uses):
    """Return those of the numbered uses that compile after the headers."""
    names = count()
    lines = [in_namespace(number, use.replace("@", f"u{next(names)}")) for number, use in uses]
    refused = refused_lines([*headers, *lines])
    return [use for line, use in enumerate(uses, len(headers)) if line not in refused]


def source_verdict(change):
    """Another default value may change what a call does, which no compiler can tell."""
    kinds = {d.what for d in change.details if d.breaking is not False and "source" in d.breaks}
    return None if kinds == {"default"} else change.breaking


@pytest.mark.parametrize("seed", SEEDS)
def test_gcc_and_apidoc_see_the_same_breaks(compare_cpp, seed):
    pairs = valid_pairs(Random(seed))
    assert len(pairs) == BATCH
    old = [in_namespace(number, pair.old) for number, pair in enumerate(pairs)]
    new = [in_namespace(number, pair.new) for number, pair in enumerate(pairs)]
    uses = [(n, use) for n, p in enumerate(pairs) for group in (*p.callers, p.others) for use in group]
    before = compiling(old, list(dict.fromkeys(uses)))
    broken = dict(set(before) - set(compiling(new, before)))
    assert BATCH / 5 < len(broken) < BATCH * 4 / 5
    found = defaultdict(list)
    for change in compare_cpp(PRELUDE + "\n".join(old), PRELUDE + "\n".join(new)):
        found[int(change.name[1:].partition(":")[0])].append(change)

    disagreements, valid = [], set(before)
    for number, pair in enumerate(pairs):
        verdicts = [source_verdict(change) for change in found[number] if "source" in change.breaks]
        is_usable = all(any((number, use) in valid for use in group) for group in pair.callers)
        if number in broken and not verdicts:
            disagreements.append(f"missed: {pair.old}  ->  {pair.new}  ::  {broken[number]}")
        elif number not in broken and True in verdicts and is_usable:
            told = [(c.name, c.change, *(d.what for d in c.details)) for c in found[number] if c.breaking]
            disagreements.append(f"invented: {pair.old}  ->  {pair.new}  ::  {told}")

    both = " ".join(
        was.replace("namespace p", "namespace old") + now for was, now in zip(old, new, strict=True)
    )
    sized = [number for number, pair in enumerate(pairs) if re.search(r"(?:class|struct) C\b", pair.old)]
    tests = [f"static_assert(sizeof(old{n}::C) == sizeof(p{n}::C));" for n in sized]
    resized = [sized[line - 1] for line in refused_lines([both, *tests])]
    assert resized
    for number in resized:
        if not any("binary" in change.breaks for change in found[number]):
            disagreements.append(f"resized: {pairs[number].old}  ->  {pairs[number].new}")
    assert not disagreements, "\n".join(disagreements)
