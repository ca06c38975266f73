import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.formats.word import docx, run, shown

SCRIPT = "<img src=x onerror=alert(1)>"
SOURCE = f"I bought a table. It is green.\n\nWe received the machine. Are you tired? {SCRIPT}"
DRAFT = (
    f"J'ai acheté une table. Il est vert.\n\nNous avons reçu la machine. Es-tu fatigué ? {SCRIPT}"
)


@pytest.fixture
def page():
    path = shutil.which("chromium") or pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=path).new_page()
        errors = []
        page.on("pageerror", errors.append)
        expect.set_options(timeout=30_000)
        yield page
        assert not errors


def start(page, url, source=SOURCE, draft=DRAFT):
    page.goto(url)
    page.fill("[name=source_text]", source)
    page.fill("[name=draft_text]", draft)
    page.click("text=Translate and review")


def download(page, what):
    with page.expect_download() as started:
        page.click(f"[data-download={what}]")
    return started.value.path().read_bytes()


def test_reviewing_by_mouse_and_keyboard(page, url):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    start(page, url)
    expect(page.locator("#d1-2 ins")).to_have_text(["Elle", "verte"])
    expect(page.locator("#d1-2 .finding")).to_contain_text('stands for "table"')
    assert page.locator("#review img").count() == 0
    page.keyboard.press("j")
    page.keyboard.press("e")
    expect(page.locator(".row:target")).to_contain_text("I bought a table.")
    page.keyboard.press("j")
    page.keyboard.press("r")
    expect(page.locator("#d1-2 .target")).to_have_text("Il est vert.")
    assert download(page, "result").decode() == DRAFT
    assert json.loads(download(page, "decisions"))["findings"][0]["decision"] == "reject"
    page.click("#d1-2 >> text=Accept")
    expect(page.locator("#d1-2 ins")).to_have_count(2)
    assert all(one.startswith((url, "blob:")) for one in requests)


def test_the_panel_steers_the_document_and_a_reload_loses_nothing(page, serve):
    with serve(keep_seconds=1) as url:
        start(page, url)
        page.select_option("[data-person=you]", "female")
        page.select_option("#register", "formal")
        expect(page.locator("#d1-4 ins").first).to_contain_text("Êtes")
        page.fill("#new-source", "machine")
        page.fill("#new-target", "appareil")
        page.keyboard.press("Enter")
        expect(page.locator("#d1-3")).to_contain_text("l'appareil")
        page.wait_for_timeout(1500)  # the server forgets the upload
        page.reload()
        expect(page.locator("#register")).to_have_value("formal")
        assert "l'appareil. Êtes-vous fatiguée ?" in download(page, "result").decode()


def test_an_upload_comes_back_in_its_format(page, serve):
    with serve(key="secret") as url:
        page.goto(url)
        file = {"name": "a.docx", "mimeType": "application/zip", "buffer": docx(run("Yes."))}
        page.set_input_files("[name=source]", file)
        page.fill("#key", "wrong")
        page.click("text=Translate and review")
        expect(page.locator("#error")).to_contain_text("key")
        page.reload()
        page.fill("#key", "secret")
        page.click("text=Translate and review")
        assert shown(download(page, "result")) == "Oui."


def test_an_error_keeps_the_text_and_a_narrow_window_needs_no_scrolling(page, url):
    page.set_viewport_size({"width": 360, "height": 700})
    start(page, url, draft="Un.\n\nDeux.\n\nTrois.")
    expect(page.locator("#error")).to_contain_text("has 3 paragraphs, but the source has 2")
    expect(page.locator("[name=source_text]")).to_have_value(SOURCE)
    page.fill("[name=draft_text]", DRAFT)
    page.click("text=Translate and review")
    expect(page.locator(".finding").first).to_be_visible()
    assert page.locator("html").evaluate("html => html.scrollWidth") <= 360
