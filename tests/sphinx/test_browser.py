"""Sites as a reader uses them, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")

KERNELS = """\
[coverage]
targets = [{ when = { backend = "GPU", dtype = "float32" }, require = { dtype = ["float16"] } }]
[[coverage.facts]]
role = "implemented"
paths = ["kernels.txt"]
pattern = '(\\w+) (\\w+) (\\w+)'
op = "$1"
backend = "$2"
dtype = "$3"
"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """It must raise no error, and ask for nothing but files."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}, offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


def test_from_the_notes_to_a_function_and_through_the_history(shared_library, page, tmp_path):
    shared_library.run("site", "--output", tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    article = page.locator("article")
    article.get_by_role("link", name="v1.1.0").click()
    article.get_by_role("link", name="k_mul").first.click()
    expect(page.locator(":target")).to_contain_text("int k_mul(int x)")

    article.get_by_role("link", name="v1.1.0").click()
    article.get_by_role("link", name="k_old").first.click()
    expect(page.locator("tr:target")).to_contain_text("int k_old(int x)")

    names = page.locator("tbody tr:visible td:first-child code:first-child")
    expect(names).to_have_count(6)
    page.get_by_label("Filter").fill("K_MU")
    expect(names.filter(has_not_text="k_old")).to_have_text(["k_mul"])
    page.locator(".sidebar-tree").get_by_role("link", name="Overview").click()
    article.get_by_role("link", name="History").click()
    page.get_by_label("Release", exact=True).select_option(label="v1.1.0")
    expect(names).to_have_text(["k_add", "k_mul", "k_old"])
    page.get_by_label("Change", exact=True).select_option(label="Added")
    expect(names).to_have_text(["k_mul"])
    expect(page.locator("output")).to_have_text("1 of 6 rows")


def test_a_matrix_of_thousands_of_operators_and_no_header(repo, page, tmp_path):
    kernels = [f"op{n} CPU float32" for n in range(3000)]
    kernels += ["op2998 GPU float32", "op2999 GPU float32", "op2999 GPU float16"]
    repo.commit({"apidoc.toml": KERNELS, "kernels.txt": "\n".join(kernels)})
    repo.run("site", "--output", tmp_path / "site", "--strict")
    page.goto((tmp_path / "site/coverage.html").as_uri())
    operators = page.locator(".apidoc-matrix tbody tr:not([hidden]) code")
    expect(operators).to_have_count(200)
    page.get_by_role("button", name="Show more").click()
    expect(operators).to_have_count(1200)
    page.get_by_label("Filter").fill("op299 gpu")
    expect(operators).to_have_text(["op2998", "op2999"])
    page.get_by_label("Filter").fill("")
    page.get_by_label("Data type").select_option(label="float16")
    page.get_by_label("State").select_option(label="target missed")
    expect(operators).to_have_text(["op2998"])
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
