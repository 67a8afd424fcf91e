"""Laws of the comparison, on generated headers."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from apidoc.changes.compare import compare

# No two of these are one type, and none is another with a `const` more.
types = st.sampled_from(["int", "float *", "size_t", "const char *", "sdk_queue", "unsigned char", "double"])
type_lists = st.lists(types, min_size=1, max_size=3)
templates = st.one_of(
    st.builds(
        lambda export, result, rest: (
            f"{export} {result} @(" + ", ".join(f"{t} p{i}" for i, t in enumerate(rest)) + ");"
        ),
        st.sampled_from(["", "extern", "K_API"]),
        types,
        type_lists,
    ),
    type_lists.map(
        lambda members: "struct @ { " + " ".join(f"{t} m{i};" for i, t in enumerate(members)) + " };"
    ),
    types.map("typedef {} @;".format),
    types.map("extern {} @;".format),
    types.map("typedef void (*@)({} p);".format),
    st.integers(-9, 9).map("enum {{ @ = {} }};".format),
    st.integers(0, 9).map("#define @ {}".format),
)
libraries = st.dictionaries(st.integers(0, 12).map("k_s{}".format), templates, min_size=1, max_size=8)
quick = settings(max_examples=40)


def header(library):
    return "#include <sdk.h>\n" + "".join(text.replace("@", name) + "\n" for name, text in library.items())


def names(changes, verb):
    return {change.name for change in changes if change.change == verb}


@quick
@given(libraries)
def test_a_release_holds_what_was_declared_and_equals_itself(parse, library):
    api = parse(header(library))
    assert ({symbol.name for symbol in api.symbols}, api.unreadable) == (set(library), ())
    assert compare(api, parse(header(library))) == ()


@quick
@given(libraries, st.randoms(use_true_random=False))
def test_reformatting_changes_nothing(parse, library, random):
    def respaced(text):
        gaps = [" ", "\t"] if text.startswith("#") else [" ", "\n", "\r\n  ", " /* ; } */ ", " // (\n"]
        return re.sub(" ", lambda _: random.choice(gaps), text)

    shuffled = random.sample(list(library.items()), len(library))
    assert compare(parse(header(library)), parse(header({n: respaced(text) for n, text in shuffled}))) == ()


@quick
@given(libraries, libraries)
def test_reversing_the_sides_swaps_added_and_removed(parse, first, second):
    old, new = parse(header(first)), parse(header(second))
    forward, backward = compare(old, new), compare(new, old)
    assert names(forward, "added") == names(backward, "removed") >= second.keys() - first.keys()
    assert names(forward, "removed") == names(backward, "added")
    assert names(forward, "changed") == names(backward, "changed")


def altered(text):
    if match := re.search(r"(?<= )-?\d(?= |$)", text):
        return f"{text[: match.start()]}{int(match[0]) + 1}{text[match.end() :]}"
    return re.sub(r"int|float|size_t|const char|sdk_queue|unsigned char|double", "short", text, count=1)


@quick
@given(libraries, st.data())
def test_every_planted_change_is_found_and_no_other(parse, library, data):
    verbs = st.sampled_from(["added", "removed", "changed", "deprecated"])
    planted = data.draw(st.dictionaries(st.sampled_from(sorted(library)), verbs))
    rewrite = {"changed": altered, "deprecated": "/** \\deprecated */\n{}".format}
    old = {name: text for name, text in library.items() if planted.get(name) != "added"}
    new = {
        n: rewrite.get(planted.get(n), str)(text)
        for n, text in library.items()
        if planted.get(n) != "removed"
    }
    planted = {
        n: verb for n, verb in planted.items() if verb != "deprecated" or not library[n].startswith("enum")
    }
    found = compare(parse(header(old)), parse(header(new)))
    assert {change.name: change.change for change in found} == planted
