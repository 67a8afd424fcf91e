import multiprocessing

PAGES = {
    "index": "Prose.",
    "add": ".. apidoc:reference::\n   :group: Add",
    "mul": ".. apidoc:reference::\n   :group: Mul",
    "types": ".. apidoc:reference:: k_status",
    "history": ".. apidoc:history::",
    "first": ".. apidoc:notes:: v1.0.0",
    "second": ".. apidoc:notes:: v1.1.0",
}


def test_only_the_pages_that_depend_on_a_change_are_rebuilt(library, results, docs_of):
    docs = docs_of(library).write(**PAGES)
    assert docs.build().read == PAGES.keys()
    again = docs.build()
    assert again.read == again.written == set()

    library.write({"k.h": library.read("k.h").replace("Adds one.", "Adds\n * exactly one.")})
    edited = docs.build()
    # Sphinx 8.1 always writes the root page.
    assert edited.read == edited.written - {"index"} == {"add"}
    assert "Adds exactly one." in edited.text("add")

    library.write({"CHANGELOG.md": library.read("CHANGELOG.md").replace("The first.", "The very first.")})
    assert docs.build().read == {"first"}

    library.commit({"k.h": library.read("k.h").replace("k_mul(int x)", "k_mul(long x)")})
    assert docs.build().read == {"mul"}
    library.git("tag", "v3.0.0")
    tagged = docs.build()
    assert tagged.read == {"mul", "history"} and "Changed in v3.0.0" in tagged.text("mul")

    library.write(results("v1.1.0", 1))
    assert docs.build().read == {"mul", "second"}


def test_links_follow_a_symbol_to_another_page(shared_library, docs_of):
    docs = docs_of(shared_library).write(**PAGES)
    docs.build()
    moved = docs.write(types="Nothing.", index=PAGES["types"]).build()
    assert moved.warnings == "" and moved.read == {"types", "index"}
    assert 'href="index.html#c.k_status"' in moved.html("add")


def test_builders_that_share_an_environment_each_see_a_change(library, docs_of):
    docs = docs_of(library).write(index=PAGES["add"])
    docs.build()
    library.write({"k.h": library.read("k.h").replace("Adds one.", "Adds two.")})
    docs.build("text")
    assert "Adds two." in docs.build().text()


def test_a_parallel_build_gives_the_same_pages(library, docs_of):
    serial, docs = docs_of(library).write(**PAGES).build(), docs_of(library).write(**PAGES)
    parallel = docs.build(parallel=2)
    assert parallel.warnings == ""
    assert [parallel.html(page) for page in PAGES] == [serial.html(page) for page in PAGES]
    again = docs.write(**{name: f"{text}\n\nEdited." for name, text in PAGES.items()}).build(parallel=2)
    assert again.warnings == "" and 'href="types.html#c.k_status"' in again.html("add")
    assert multiprocessing.active_children() == []
