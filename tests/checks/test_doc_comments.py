"""The rules on comments read the same tree as the pages, so valid comments draw no finding."""

OLD = "/** Opens. */\nint k_open(void);\nnamespace k { struct Box { /** Sizes. */ int size(); }; }\n"
NEW = """
/** Opens. */
int k_open(void);
/** Adds.
 * @code
 * @param fake thing
 * @endcode
 * @param[in] a, b The inputs. */
int k_add(int a, int b);
/** @copydoc k_add()
 * @param stream The stream. */
int k_add_async(int a, int b, void *stream);
/** @copydoc k_add() */
int k_add_short(int a);
/** Folds. */
int k_fold(int a, ///< [in] The row.
           int b); ///< [in] Its length.
namespace k { struct Box { /** Sizes. */ int size(); ~Box(); int bare(); }; }
"""


def test_only_real_mistakes_are_found(repo):
    settings = 'headers.paths = ["k.hpp"]\nrules.missing-from-notes = "off"'
    repo.commit({"apidoc.toml": settings, "k.hpp": OLD}, "v1.0.0")
    repo.commit({"k.hpp": NEW, "CHANGELOG.md": "## 2.0.0\n\n- More.\n"}, "v2.0.0")
    findings = repo.json("check", "v2.0.0")["findings"]
    assert {
        (f["rule"], f["symbol"]) for f in findings if f["rule"] in ("undocumented", "param-mismatch")
    } == {
        ("param-mismatch", "k_add_short"),
        ("undocumented", "k::Box::bare"),
    }
