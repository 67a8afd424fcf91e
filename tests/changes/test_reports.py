"""What `diff`, `show` and `history` print of a comparison, as text and as JSON."""

import json

from apidoc.changes import as_json, terminal
from apidoc.changes.compare import smallest_bump
from apidoc.changes.history import trace
from apidoc.changes.wording import Words, as_sentence
from apidoc.model.changes import Comparison, NotCompared

OLD = """
#define K_VERSION_MAJOR 1
struct k_s { int a; };
int k_use(struct k_s *s);
int k_gone(int n);
int k_wide(int n);
int k_text(char *s);
int k_queue(sdk_a q);
int k_old(void);
/** @experimental */
int k_tune(int n);
"""
NEW = """
#define K_VERSION_MAJOR 2
struct k_s { int a; int b; };
int k_use(struct k_s *s);
int k_wide(long n);
int k_text(const char *s);
int k_queue(sdk_b q);
/** @deprecated Use k_new. */
int k_old(void);
/** @experimental */
int k_tune(void);
typedef enum k_mode_e { K_FAST } k_mode;
#define K_LIMIT 3
/** runs k_mode up to K_LIMIT times */
int k_new(k_mode mode);
static inline int k_peek(void) { return 0; }
"""
TERMINAL = """\
v1 -> v2

Breaking
  ~ changed function k_wide  [binary]
      The parameter n changed from int to long.
      before: int k_wide(int n)
      after:  int k_wide(long n)
  ~ changed struct k_s  [binary]
      It has the new field int b.
      Its size changed from 4 to 8 bytes.
      Affects k_use.
  - removed function k_gone

May break
  ~ changed function k_queue  [source, binary]
      The parameter q changed from sdk_a to sdk_b.
      before: int k_queue(sdk_a q)
      after:  int k_queue(sdk_b q)

Deprecated
  ! deprecated function k_old  Use k_new instead.

Changed
  ~ changed function k_text
      The parameter s changed from char * to const char *.
      before: int k_text(char *s)
      after:  int k_text(const char *s)

Added
  + added function k_new  With K_LIMIT, k_mode.
  + added inline function k_peek

Experimental API, which is free to change
  ~ changed function k_tune  [source, binary, experimental]
      It no longer takes int n.
      before: int k_tune(int n)
      after:  int k_tune(void)

Version macros and closing counters
  ~ changed macro K_VERSION_MAJOR
      Its value changed from 1 to 2.

2 functions added, 1 function removed, 4 functions changed, 1 function deprecated, 1 other symbol changed. \
Smallest fitting version bump: major."""


def text_of(lines):
    return "\n".join("".join(text for text, _ in line) for line in lines)


def test_the_terminal_sorts_changes_by_harm(changes):
    found = changes(OLD, NEW)
    assert text_of(terminal.comparison_lines(Comparison("v1", "v2", found, smallest_bump(found)))) == TERMINAL


def test_unread_differences_never_leave_the_api_unchanged():
    unread = (NotCompared("k_win", "k.h", 3, "Set _WIN32."), NotCompared(None, "k.h", 9, "Set _WIN32."))
    assert text_of(terminal.comparison_lines(Comparison("v1", "v2", (), "patch", (), unread))).split("\n")[
        2:
    ] == [
        "Not compared",
        "  ? k_win  k.h:3",
        "  ? k.h:9",
        "      Set _WIN32.",
        "",
        "No change in what was read. Not compared: 2 differences in text that was not read.",
    ]
    assert (
        text_of(terminal.comparison_lines(Comparison(None, "v2", (), "patch")))
        == "First release -> v2\n\nThe API is unchanged."
    )


def test_json_and_notes_say_who_breaks(changes):
    found = changes(OLD, NEW)
    rows = json.loads(as_json.comparison_json(Comparison("v1", "v2", found, "major")))["changes"]
    said = {
        row["name"]: (row["breaks"], row["experimental"], Words().harm(change))
        for row, change in zip(rows, found, strict=True)
    }
    assert said["k_gone"] == (["source", "binary"], False, ["Breaks source and binary compatibility."])
    assert said["k_s"] == (["binary"], False, ["Breaks binary compatibility."])
    assert said["k_queue"] == (["source", "binary"], False, ["May break source and binary compatibility."])
    assert said["k_tune"][1:] == (True, ["Breaks source and binary compatibility.", "It is experimental."])
    assert said["k_text"] == said["K_VERSION_MAJOR"] == ([], False, [])


def test_a_sentence_sets_identifiers_as_code(changes):
    (added,) = [change for change in changes(OLD, NEW) if change.name == "k_new"]
    assert Words("markdown").sentence(added) == "Added `k_new`: Runs `k_mode` up to `K_LIMIT` times."
    assert (
        Words("markdown").prose("Use run() or KLRunFast, not McCoy.")
        == "Use `run()` or `KLRunFast`, not McCoy."
    )


def test_a_history_tells_each_life(parse):
    texts = {
        "v1": "int k_a(int); int k_b(void);",
        "v2": "int k_a(long); int k_b(void); /** @deprecated */ int k_c(void);",
        "v3": None,
        "v4": "int k_a(long); int k_b(void) $;",
        "v5": "int k_a(char); /** @deprecated */ int k_b(void);",
    }
    history = trace((tag, text and parse(text)) for tag, text in texts.items())
    assert text_of(terminal.history_lines(history)).split("\n") == [
        "k_a  function    added v1  changed v2  changed v5",
        "k_b  function    added v1  deprecated v5",
        "k_c  function    added v2  deprecated v2  removed v4",
        "",
        "3 symbols in 5 releases, v1 to v5. Unknown, as they could not be read: v3, v4.",
    ]
    lives = [(life.added, life.changed, life.deprecated, life.removed) for life in history.symbols]
    assert lives == [("v1", ("v2", "v5"), None, None), ("v1", (), "v5", None), ("v2", (), "v2", "v4")]
    assert [(step.release, step.before, step.after) for step in history.steps[:1]] == [
        ("v2", "int k_a(int)", "int k_a(long)")
    ]


def test_a_history_follows_a_symbol_through_an_included_header_and_an_if(parse):
    inner = {"k.h": '#include "inner.h"\nint k_a(void);', "inner.h": "int k_b(void);"}
    hidden = "int k_a(void);\n#ifdef K_OLD\nint k_b(void);\n#endif"
    texts = [inner, "int k_a(void); int k_b(void);", hidden, hidden, "int k_a(void);", "int k_a(void);"]
    history = trace((f"v{number}", parse(text, paths=("k.h",))) for number, text in enumerate(texts))
    events = [(event.change, event.release) for event in history.symbols[1].events]
    assert events == [("added", "v0"), ("changed", "v2"), ("removed", "v4")]


def test_show_lists_symbols_by_group(parse):
    api = parse("// Group: Run\n/** Runs. @experimental */\nint k_run(int k_run_n);\n\nenum k { K_A };")
    assert text_of(terminal.symbol_lines(api.symbols)).split("\n") == [
        *("Run", "  int k_run(int k_run_n)  [experimental]", "      Runs.", ""),
        *("k.h", "  enum k { ... }", "      K_A = 0", ""),
        "1 function and 2 other symbols.",
    ]
    rows = json.loads(as_json.symbols_json(api.symbols, ()))["symbols"]
    assert [(row["name"], row.get("size")) for row in rows] == [("K_A", None), ("k", 4), ("k_run", None)]


def test_long_lists_and_definitions_are_cut_short(changes):
    words = Words("markdown")
    assert words.names([f"k_{number}" for number in range(10)]).endswith("`k_7` and 2 more")
    (change,) = changes(*(f"#define K(x) {name}({'(x), ' * 40}0)" for name in "fg"))
    assert words.sentence(change) == "Changed `K`: Its definition changed."
    (change,) = changes("struct k { int a; };", "struct k { int a, b; };")
    assert (
        words.sentence(change)
        == "Changed `k`: It has the new field `int b`. Its size changed from 4 to 8 bytes."
    )


def test_a_chinese_brief_ends_in_a_chinese_full_stop():
    assert as_sentence("运行计划") == "运行计划。"
    assert as_sentence("runs a plan:") == "Runs a plan."
