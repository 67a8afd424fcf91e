def release(repo, tag, text):
    repo.commit({"include/k.h": f"int k_always(void);\n{text}\n"}, tag=tag)


def events(result, name):
    (symbol,) = (symbol for symbol in result["symbols"] if symbol["name"] == name)
    return [(event["release"], event["change"]) for event in symbol["events"]]


def test_the_life_of_a_function(repo):
    release(repo, "v1.0.0", "")
    release(repo, "v1.1.0", "int k_f(char *s);")
    release(repo, "v1.2.0", "int k_f(const char *s);")
    release(repo, "v1.10.0", "/** @deprecated */ int k_f(const char *s);")
    release(repo, "v2.0.0", "")
    (symbol,) = repo.json("history", "--name", "k_f")["symbols"]
    summary = [symbol[key] for key in ("added", "changed", "deprecated", "removed")]
    assert summary == ["v1.1.0", ["v1.2.0"], "v1.10.0", "v2.0.0"]
    assert "added v1.1.0  changed v1.2.0  deprecated v1.10.0  removed v2.0.0" in repo.run("history").stdout


def test_a_backport_that_the_next_minor_release_lacked(repo):
    release(repo, "v1.0.0", "")
    release(repo, "v1.1.0", "")
    release(repo, "v1.2.0", "int k_f(void);")
    repo.git("switch", "-qc", "maintenance", "v1.0.0")
    release(repo, "v1.0.1", "int k_f(void);")
    result = repo.json("history", "--name", "k_f")
    assert events(result, "k_f") == [("v1.0.1", "added"), ("v1.1.0", "removed"), ("v1.2.0", "added")]
    assert result["symbols"][0]["removed"] is None


def test_a_tag_that_cannot_be_read_is_unknown_and_removes_nothing(repo):
    repo.commit({"README": "No code yet."}, tag="v0.1.0")
    release(repo, "v1.0.0", "int k_f(void);")
    release(repo, "v1.1.0", "int k_f(void")
    release(repo, "v1.2.0", '#include "k.h"')
    release(repo, "v1.3.0", "int k_f(void);")
    result = repo.json("history")
    assert result["unreadable"] == ["v0.1.0", "v1.1.0", "v1.2.0"]
    assert events(result, "k_f") == [("v1.0.0", "added")]


def test_a_header_that_is_not_installed_today_was_never_public(repo):
    repo.commit({"k.h": "int k_a(void);", "k_table.h": "int k_b(void);"}, tag="v1.0.0")
    repo.commit({"Makefile.am": "include_HEADERS = k.h"}, tag="v1.1.0")
    assert [symbol["name"] for symbol in repo.json("history")["symbols"]] == ["k_a"]


def test_a_symbol_is_followed_through_an_included_header(repo):
    homes = [("int k_f(void);", ""), ("", "int k_f(void);"), ("int k_f(void);", ""), ("", "")]
    for minor, (included, public) in enumerate(homes):
        repo.write({"core.h": included})
        release(repo, f"v1.{minor}.0", f'#include "core.h"\n{public}')
    result = repo.json("history", "--header", "include/k.h")
    assert events(result, "k_f") == [("v1.0.0", "added"), ("v1.3.0", "removed")]


def test_a_cached_history_follows_the_tags(repo):
    release(repo, "v1.0.0", "")
    arguments = ("history", "--header", "include/k.h")
    assert repo.json(*arguments) == repo.json(*arguments)
    repo.git("tag", "-d", "v1.0.0")
    release(repo, "v1.0.0", "int k_f(void);")
    assert events(repo.json(*arguments), "k_f") == [("v1.0.0", "added")]


def test_a_function_is_followed_through_a_region_that_no_profile_reads(repo):
    hidden, shown = "#ifdef K_BETA\nint k_f(void);\n#endif\n", "int k_f(void);\n"
    for minor, text in enumerate(["", hidden, shown, hidden, hidden, ""]):
        repo.commit({"include/k.h": "int k_a(void);\n" + text}, tag=f"v1.{minor}")
    (life,) = repo.json("history", "--name", "k_f")["symbols"]
    assert (life["added"], life["changed"], life["removed"]) == ("v1.1", ["v1.3"], "v1.5")
