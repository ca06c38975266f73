import shutil
from pathlib import Path

import pytest

SCRIPT = "<script>document.title='run'</script>"


def test_the_report_in_a_browser(cli, write):
    installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    browser_path = installed or pytest.skip("needs chromium on the PATH")
    from playwright.sync_api import sync_playwright

    source = write(
        "in.en", f"I bought a table.\nIt is green.\nThe judge typed {SCRIPT} 25 times.\n"
    )
    draft = write(
        "in.fr", f"J'ai acheté une table.\nIl est vert.\nLe juge a tapé {SCRIPT} deux fois.\n"
    )
    arguments = (source, "--to", "fr", "--draft", draft, "--confidence", 0, "--report", "r.html")
    assert cli("translate", *arguments).code == 0
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser_path).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(Path("r.html").resolve().as_uri())
        assert len(requests) == 1
        assert page.locator("script").count() == 0
        assert SCRIPT in page.inner_text("#d1-3")
        for table in (".findings", ".sentences"):
            assert page.locator(f"{table} ins").all_inner_texts() == ["Elle", "verte"]
        assert page.locator(".kind").all_inner_texts() == ["change", "omission"]
        assert SCRIPT in page.inner_text(".findings")
        assert 'stands for "table"' in page.inner_text("#d1-2")
        assert "--gender judge=female" in page.inner_text(".people")
        assert page.locator("svg polyline").count() == 2
        page.check("#only-changes")
        assert not page.is_visible("#d1-1")
        page.locator("#d1-2 a").first.click()
        assert page.is_visible("#d1-1")
