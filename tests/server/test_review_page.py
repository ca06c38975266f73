"""The review page in a real browser. No model is needed but the parsers.

`tests/server/browsers.sh` runs this with axe-core, and in Firefox.
"""

import json
import os
import random
import re
import shutil
import subprocess
import tomllib
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from docdecoder.core.document import GlossaryEntry
from docdecoder.pipeline import service
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.server.access import Access
from docdecoder.server.app import create_app
from docdecoder.server.backend import Backend
from tests.fakes import FakeJudge, FakeSeeder
from tests.formats.word import docx, run, shown
from tests.server.browsing import Tab, file
from tests.server.running import serving

SCRIPT = "<img src=x onerror=alert(1)>"
PAIRS = [
    ("I bought a table.", "J'ai acheté une table."),
    ("It is green.", "Il est vert."),
    ("We received the machine.", "Nous avons reçu la machine."),
    ("Are you tired?", "Es-tu fatigué ?"),
    ("The teacher lost her keys.", "L'enseignant a perdu ses clés."),
]
SOURCE, DRAFT = ("\n\n".join(side) for side in zip(*PAIRS, strict=True))
DIRECTOR = (
    "The director arrived. She was late. The director left. We thanked the director.",
    "Le directeur est arrivé. Elle était en retard. Le directeur est parti. Nous avons remercié le directeur.",
)
GERMAN = "Ich habe einen Tisch gekauft.\n\nEr ist grün.\n\nWir haben die Maschine erhalten.\n\nBist du müde?\n\nDie Lehrerin hat ihre Schlüssel verloren."


def subtitles(*lines):
    times = (f"00:01:{2 * n:02},000 --> 00:01:{2 * n + 1:02},500" for n in range(len(lines)))
    return "".join(
        f"{n}\n{time}\n{line}\n\n"
        for n, (time, line) in enumerate(zip(times, lines, strict=True), 1)
    )


@pytest.fixture(scope="module")
def backend():
    real, glossary = service.open_seeder, (GlossaryEntry("screwdriver", "tournevis", 1),)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(service, "open_judge", lambda *_: FakeJudge())
        patch.setattr(
            service,
            "open_seeder",
            lambda one, cache: (
                FakeSeeder() if (one.kind, one.language) == ("nmt", "fr") else real(one, cache)
            ),
        )
        german = DecoderOptions(to="de", has_hypotheses=True, threads=1)
        yield Backend([DecoderOptions(to="fr", glossary=glossary, threads=1), german])


@pytest.fixture(scope="module")
def app(backend, tmp_path_factory):
    return create_app(backend, Access(), tmp_path_factory.mktemp("data"), 60)


@pytest.fixture(scope="module")
def url(app):
    with serving(app) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")  # the lighter first
    if path is None:
        pytest.skip("needs chromium on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def context(browser):
    context = browser.new_context()
    context.new_page()
    return context


@pytest.fixture
def tab(context, url):
    """With nothing stored. No script may fail, and no other host be asked."""
    page, *others = context.pages
    for one in others:
        one.close()
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{url}/static/records.js")
    page.evaluate(
        "new Promise((resolve) => (indexedDB.deleteDatabase('docdecoder').onsuccess = () => resolve()))"
    )
    errors, requests = [], []
    page.on("pageerror", lambda one: errors.append(one))
    page.on("request", lambda one: requests.append(one.url))
    yield Tab(page, url)
    assert not errors
    assert all(one.startswith(("http://127.0.0.1:", "blob:", "data:")) for one in requests)


@pytest.fixture
def second_tab(context, tab):
    def open_same_document():
        other = Tab(context.new_page(), tab.url)
        other.page.goto(tab.page.url)
        other.settle()
        return other

    return open_same_document


def test_the_main_path(tab):
    tab.open(f"{SOURCE} {SCRIPT}", f"{DRAFT} {SCRIPT}")
    expect(tab("#d1-2 ins")).to_have_text(["Elle", "verte"])
    expect(tab("#d1-2 .card")).to_contain_text('stands for "table"')
    expect(tab.tally).to_have_text("2 of 2 left to look at")
    tab.press("j", "r")
    expect(tab.tally).to_have_text("1 of 2 left to look at")
    tab.type("d1-1", f"J'ai acheté un lit {SCRIPT}.")
    tab.field("gender: you").select_option("female")
    tab.field("address: everybody").select_option("formal")
    tab.add_term("machine", "appareil")
    expect(tab("#d1-3")).to_contain_text("l'appareil")
    tab.reload()
    assert tab("#rows img").count() == 0
    assert tab.text().split("\n\n") == [
        f"J'ai acheté un lit {SCRIPT}.",
        "Il est vert.",
        "Nous avons reçu l'appareil.",
        "Êtes-vous fatiguée ?",
        f"L'enseignante a perdu ses clés. {SCRIPT}",
    ]


def test_the_main_path_in_firefox(url, write, tmp_path):
    if "FIREFOX" not in os.environ:
        pytest.skip("needs Firefox and Puppeteer; see browsers.sh")
    files = write("note.txt", SOURCE), write("draft.txt", DRAFT)
    script = Path(__file__).with_name("firefox.mjs")
    subprocess.run(["node", script, url, *files, tmp_path], check=True)
    assert (tmp_path / "note.fr.txt").read_text("utf-8").split("\n\n") == [
        "J'ai acheté une table hier.",
        "Il est vert.",
        "Nous avons reçu l'appareil.",
        "Es-tu fatiguée ?",
        "L'enseignante a perdu ses clés.",
    ]


def test_a_typed_sentence_keeps_its_markup_and_is_evidence(tab):
    tab.open(
        file("a.md", "I bought a **desk** and `x`. It is green.\n"),
        file("b.md", "J'ai acheté un **bureau** et `x`. Il est vert.\n"),
    )
    tab("#t-d1-1").focus()
    tab.press("Enter", "Control+a")
    tab.page.keyboard.type("J’ai acheté une table.")
    tab.press("Enter")
    expect(tab("#d1-1 .warning")).to_contain_text('it has to keep "x"')
    tab.press("Enter", "End", "ArrowLeft")
    tab.page.keyboard.type(" et x")
    tab.press("Enter")
    assert tab.text().startswith("J’ai acheté une **table** et `x`.")
    tab.press("u", "u")
    assert tab.translations()[0] == "J'ai acheté un bureau et x."
    tab.open("I bought a desk. It is green.", "J'ai acheté un bureau. Il est vert.")
    tab.type("d1-1", "J'ai acheté une table.")
    assert tab.translations()[1] == "Elle est verte."
    tab("text=Revert").click()
    assert tab.translations() == ["J'ai acheté un bureau.", "Il est vert."]


def test_a_typed_gender_is_proposed_for_the_other_places(tab):
    tab.open(
        "The director arrived. We thanked the director.",
        "Le directeur est arrivé. Nous avons remercié le directeur.",
    )
    expect(tab.tally).to_have_text("Nothing to look at")
    tab.type("d1-1", "La directrice est arrivée.")
    expect(tab("#d1-2 .card")).to_contain_text("la directrice")


def test_a_group_is_one_card_with_one_reason(tab):
    tab.open(*DIRECTOR)
    expect(tab(".card")).to_have_count(1)
    expect(tab(".reason")).to_have_count(1)
    tab("text=Reject all").click()
    assert " ".join(tab.translations()) == DIRECTOR[1]
    expect(tab.tally).to_have_text("Nothing left to look at")
    tab.decide(".place:has([href='#d1-3'])", "accept")
    assert [one.count("directrice") for one in tab.translations()] == [0, 0, 1, 0]
    expect(tab("#d1-3 [data-verdict=accept]")).to_have_attribute("aria-pressed", "true")


def test_the_keys(tab):
    tab.open(f"😀 {SOURCE}", f"😀 {DRAFT}")
    tab.press("j", "j", "a", "k", "r", "u")
    assert list(tab.pressed().values()) == ["accept"]
    expect(tab("#d1-5 [data-verdict=accept]")).to_have_attribute("aria-pressed", "true")
    tab.press("e")
    assert tab.page.evaluate("[...CSS.highlights.get('evidence')].join()") == "table"
    tab.press("r")
    assert tab.translations()[1] == "Il est vert."
    tab("#t-d1-2").focus()
    tab.press("Tab")
    expect(tab("#d1-2 [data-verdict=accept]")).to_be_focused()
    tab.press("Enter", "Tab")
    expect(tab("#d1-2 [data-verdict=reject]")).to_be_focused()
    assert tab.translations()[1] == "Elle est verte."


def test_a_verdict_given_offline_is_in_the_download(tab, context):
    tab.open(SOURCE, DRAFT)
    context.set_offline(True)
    tab.decide("#d1-2", "reject")
    expect(tab.notice).to_contain_text("does not answer")
    context.set_offline(False)
    assert "Il est vert." in tab.text()
    expect(tab.notice).to_be_empty()


def test_the_server_may_forget_a_document(tab, app):
    tab.open(SOURCE, DRAFT)
    tab.decide("#d1-2", "reject")
    for act in (tab.download, lambda: tab.type("d1-3", "Elle est là.")):
        tab.settle()
        reviews = app.state.shared.reviews
        for id in list(reviews._screens):
            reviews.remove(id)
        act()
    assert "Il est vert.\n\nElle est là." in tab.text()


def test_two_tabs_keep_each_other_s_work(tab, second_tab):
    tab.open(SOURCE, DRAFT)
    other = second_tab()
    tab.decide("#d1-2", "reject")
    other.decide("#d1-5", "reject")
    other.add_term("machine", "appareil")
    expect(tab("#d1-3")).to_contain_text("l'appareil")
    assert tab.text() == other.text() == DRAFT.replace("la machine", "l'appareil")
    other.page.goto(tab.url)
    other.page.once("dialog", lambda dialog: dialog.accept())
    other("#library button").click()
    expect(tab.notice).to_contain_text("deleted in another tab")


def test_documents_have_their_own_state_unless_they_share_a_project(tab):
    tab.open(file("one.txt", SOURCE), DRAFT)
    tab.decide("#d1-2", "reject")
    tab.add_term("machine", "appareil")
    expect(tab("#d1-3")).to_contain_text("l'appareil")
    tab.open(file("two.txt", SOURCE), DRAFT)
    assert tab.translations()[1:3] == ["Elle est verte.", "Nous avons reçu la machine."]
    tab.open(file("three.txt", SOURCE), DRAFT, project="Shared with one.txt")
    assert tab.translations()[1:3] == ["Elle est verte.", "Nous avons reçu l'appareil."]
    tab("#review a[href='./']").click()
    expect(tab("#library a")).to_have_text(["three.txt", "two.txt", "one.txt"])
    tab("#library >> text=one.txt").click()
    assert tab.translations()[1] == "Il est vert."


@pytest.mark.parametrize("change", ["language", "text", "a word"])
def test_edit_source_keeps_the_state_only_for_the_same_document(change, tab):
    tab.open(SOURCE, file("draft.txt", DRAFT))
    tab.decide("#d1-2", "reject")
    tab.add_term("machine", "atelier")
    expect(tab("#d1-3")).to_contain_text("l'atelier")
    tab.edit_source()
    if change == "language":
        tab("[name=to]").select_option("de")
        expect(tab("[name=draft_text]")).to_be_visible()
        tab.give(draft=GERMAN)
    else:
        tab.give(
            source="I bought a car. It is green."
            if change == "text"
            else SOURCE.replace("keys", "key")
        )
    tab.submit()
    result = " ".join(tab.translations())
    is_same = change == "a word"
    assert ("atelier" in result, bool(tab.pressed())) == (is_same, is_same)
    assert ("voiture" in result) == (change == "text")
    tab.page.goto(tab.url)
    expect(tab("#library li")).to_have_count(2 - is_same)


def test_tracked_changes_belong_to_the_word_draft(tab):
    tab.open(
        file("a.docx", docx(run("I bought a table. It is green."))),
        file("b.docx", docx(run("J'ai acheté une table. Il est vert."))),
    )
    tab.from_files("#track")
    tab.press("Escape")
    assert shown(tab.download(), "//w:ins//w:t").startswith("Elle")
    tab.edit_source()
    tab("text=Remove the draft").click()
    tab.give(source=file("a.srt", subtitles("We have a table.")))
    tab.submit()
    assert tab.translations() == ["Nous avons une table."]
    tab.reload()
    expect(tab(".where")).to_contain_text("cue 1 0:01:00")


@pytest.mark.parametrize(
    ("source", "draft", "message", "remedy", "result"),
    [
        (
            DRAFT,
            SOURCE,
            "is in French, and the draft is in English",
            "Swap them",
            "Elle est verte.",
        ),
        (SOURCE, GERMAN, "looks like German, not French", "Review it as German", "Er ist grün."),
        (
            "We have a table.",
            file("b.docx", docx(run("Oui."))),
            "is pasted text, and the draft is a .docx file",
            "Remove the draft",
            "Nous avons une table.",
        ),
    ],
    ids=["swapped", "language", "format"],
)
def test_a_mismatch_is_told_with_its_remedy(source, draft, message, remedy, result, tab):
    tab.send(source, draft)
    expect(tab.notice).to_contain_text(message)
    tab(f"#notice >> text={remedy}").click()
    assert result in tab.translations()


def test_messages_are_in_the_page_s_words(tab):
    tab.send(SOURCE, "Un.\n\nDeux.")
    expect(tab.notice).to_contain_text("The draft has 2 paragraphs, but the source has 5")
    tab.page.reload()
    expect(tab("[name=source_text]")).to_have_value(SOURCE)
    tab.open(
        file("a.srt", subtitles("I am here.", "Really?")),
        file("b.srt", subtitles("Je suis là.", "Vraiment ?", "Merci.")),
    )
    expect(tab("#warnings")).to_contain_text("cues that the source lacks")
    expect(tab("#remedy a")).to_be_visible()
    tab.add_term("really", "machine à coudre")
    tab.field("address: everybody").select_option("formal")
    expect(tab("#rows")).to_contain_text("machine à coudre")
    assert not re.search(r"--\w|glossary line", tab("#review").inner_text())


def test_terms(tab):
    tab.open(SOURCE, DRAFT)
    expect(tab.field("term: screwdriver")).to_have_attribute("placeholder", "tournevis")
    tab.add_term("Machine", "engin")
    tab.add_term("machine", "outil")
    tab("#new-source").fill("half a te")
    expect(tab("#d1-3")).to_contain_text("l'outil")
    expect(tab("#terms [data-question='term: machine' i]")).to_have_count(1)
    expect(tab("#new-source")).to_have_value("half a te")
    tab.field("gender: you").select_option("female")
    tab.field("term: machine").fill("appareil")
    expect(tab("#d1-4")).to_contain_text("fatiguée")
    assert "l'appareil" in tab.text()  # with one click, which is also what ends the typing


def test_a_neutral_form_is_shown_in_whole_words(tab):
    tab.open("The director is tired.", "Le directeur est fatigué.")
    tab.field("gender: director").select_option("neutral")
    expect(tab(".card b")).to_contain_text("directeur·rice … fatigué·e")
    expect(tab(".target ins").last).to_have_text("fatigué·e")


def test_the_project(tab):
    english = subtitles(
        "Quill is here.", "The caretaker is tired.", "I am happy.", "Are you ready?"
    )
    french = subtitles(
        "Quill est là.", "Le gardien est fatigué.", "Je suis content.", "Es-tu prêt ?"
    )
    tab.open(file("ep1.srt", english), file("ep1.fr.srt", french))
    expect(tab("#project > :first-child")).to_contain_text("Open questions")
    tab.page.get_by_label("Another person").fill("Quill")
    tab.press("Enter")
    for question, answer in [
        ("also: Quill", "the caretaker"),
        ("speaker: ep1.srt, cue 3", "Quill"),
        ("speaker: ep1.srt, cue 4", "Tom > Quill"),
    ]:
        tab.field(question).fill(answer)
        tab.press("Enter")
    form = tab("form[data-kind=address]")
    form.get_by_label("A speaker").fill("Tom")
    form.get_by_label("The listener").fill("Quill")
    tab.press("Enter")
    mended = [
        "Quill est là.",
        "La gardienne est fatiguée.",
        "Je suis contente.",
        "Êtes-vous prête ?",
    ]
    assert tab.translations() == mended
    project = tab.text("project")
    assert tomllib.loads(project)["people"]["Quill"] == {
        "gender": "female",
        "also": ["the caretaker"],
    }
    tab.open(file("ep1.srt", english), file("ep1.fr.srt", french))
    tab.load("project", file("p.toml", f"# mine\n{project}"))
    expect(tab.notice).to_contain_text("Loaded")
    assert tab.translations() == mended
    assert tab.text("project").startswith("# mine\n")
    tab.load("project", file("p.toml", 'version = 1\n[people]\nQuill = "tall"'))
    expect(tab.notice).to_contain_text("p.toml:3: unknown gender")


def test_decisions_and_a_glossary_give_the_same_file_again(tab, cli, write):
    files = file("note.txt", SOURCE), file("note.fr.txt", DRAFT)
    tab.open(*files)
    tab.decide("#d1-5", "reject")
    tab.type("d1-4", "T'as sommeil ?")
    tab.add_term("machine", "appareil")
    tab.add_term("=A1", "=B1")
    result, decisions, glossary = map(tab.text, ("result", "decisions", "glossary"))
    assert " =A1, =B1" in glossary
    flags = "--decisions", write("d.json", decisions), "--glossary", write("g.csv", glossary)
    run = cli(
        "translate",
        write("note.txt", SOURCE),
        "--to",
        "fr",
        "--draft",
        write("draft.txt", DRAFT),
        *flags,
    )
    assert (run.out, "match" in run.err) == (result, False)
    tab.open(*files)
    tab.load("glossary", file("g.csv", glossary))
    expect(tab.notice).to_contain_text("Loaded 2 terms.")
    tab.load("decisions", file("d.json", decisions))
    expect(tab.notice).to_have_text("Loaded 1 verdict and 1 typed sentence.Close")
    assert tab.text() == result


def test_what_a_person_has_accepted_or_typed_is_not_fuzzy(tab):
    msgfmt = shutil.which("msgfmt") or pytest.skip("needs msgfmt")
    entry = 'msgctxt "{}"\nmsgid "I bought a table. It is green."\nmsgstr "J\'ai acheté une table. Il est vert."\n\n'
    empty = 'msgid "The weather is fine."\nmsgstr ""\n\nmsgid "You are late."\nmsgstr ""\n'
    tab.open(file("a.po", entry.format("shop") + entry.format("home") + empty))
    expect(tab("#d1-1 .where")).to_contain_text("shop")
    tab.decide("#d1-2", "accept")
    tab.type("d3-1", 'Il fait "beau".')
    compiled = subprocess.run(
        [msgfmt, "-o", "-", "-"], input=tab.download(), capture_output=True, check=True
    ).stdout.decode(errors="replace")
    assert [compiled.count(one) for one in ("Elle est verte.", 'Il fait "beau".', "retard")] == [
        1,
        1,
        0,
    ]
    tab("#t-d4-1").click()
    tab.press("Control+Enter")
    assert tab.text().count("fuzzy") == 1


def test_work_that_the_page_of_117be32_kept_opens(tab):
    stored = json.loads((Path(__file__).parents[1] / "released/page/stored.json").read_text())
    tab.page.evaluate(
        """({version, sessions, tab}) => new Promise((resolve) => {
            sessionStorage.setItem("session", tab);
            const opening = indexedDB.open("docdecoder", version);
            opening.onupgradeneeded = () => {
                const store = opening.result.createObjectStore("sessions");
                for (const one of sessions) {
                    for (const [side, {name, text}] of Object.entries(one.files)) one.files[side] = new File([text], name);
                    store.put(one, one.name);
                }
            };
            opening.onsuccess = () => resolve(opening.result.close());
        })""",
        stored,
    )
    tab.page.goto(tab.url)
    assert tab.text() == stored["download"]
    expect(tab("#d1-2 [data-verdict=reject]")).to_have_attribute("aria-pressed", "true")


def test_the_download_equals_the_screen_and_no_verdict_is_lost(tab, second_tab):
    chance, verdicts, typed = random.Random(27), {}, {}
    tab.open(f"{SOURCE}\n\n{DIRECTOR[0]}", f"{DRAFT}\n\n{DIRECTOR[1]}")
    tabs = [tab, second_tab()]

    def decide(own):
        button = chance.choice(own("[data-verdict]:visible").all())
        ids, verdict, pressed = map(
            button.get_attribute, ("data-ids", "data-verdict", "aria-pressed")
        )
        button.click()
        verdicts.update(dict.fromkeys(ids.split(), None if pressed == "true" else verdict))

    def retype(own):
        row = chance.choice([1, 3, 4, 8])
        typed[row] = (
            f"{chance.choice(['Voici un lit', 'La cheffe <b> & co', 'Ça va'])} {chance.randrange(99)}."
        )
        own.type(f"d1-{row}", typed[row])

    def steer(own):
        question, values = chance.choice(
            [
                ("gender: you", ["female", ""]),
                ("gender: teacher", ["neutral", ""]),
                ("address: everybody", ["formal", ""]),
            ]
        )
        own.field(question).select_option(chance.choice(values))

    for _ in range(int(os.environ.get("TEST_STEPS", 16))):
        own = chance.choice(tabs)
        own.page.bring_to_front()
        own.download()  # it waits for what the other tab has done
        chance.choices([decide, retype, steer, Tab.reload], [5, 3, 2, 1])[0](own)
        download = own.text()
        screen = own.translations()
        assert " ".join(screen) == " ".join(download.split("\n\n"))
        assert [screen[row - 1] for row in typed] == list(typed.values())
        assert own.pressed().items() <= verdicts.items()
    kept = {
        one["id"]: one["decision"]
        for one in json.loads(tab.text("decisions"))["findings"]
        if one["decision"]
    }
    assert kept == {id: verdict for id, verdict in verdicts.items() if verdict}


@pytest.fixture
def open_report(tab, cli, write, tmp_path):
    """Shows the HTML report of `check` in the tab."""

    def show():
        source, draft = write("a.txt", SOURCE), write("b.txt", DRAFT)
        cli("check", source, "--to", "fr", "--draft", draft, "--report", "report.html")
        tab.page.goto("about:blank")
        tab.page.set_content((tmp_path / "report.html").read_text())

    return show


def test_a_narrow_window(tab, open_report):
    def width():
        return tab.page.evaluate("document.documentElement.scrollWidth")

    tab.page.set_viewport_size({"width": 400, "height": 600})
    tab.send(SOURCE, "Un.")
    expect(tab("#notice p")).to_be_in_viewport(ratio=1)
    tab.open(*DIRECTOR)
    tab("text=Keys").first.click()
    expect(tab("#keys")).to_be_in_viewport(ratio=1)
    assert width() <= 400
    open_report()
    assert min(one.bounding_box()["width"] for one in tab(".findings td:visible").all()) > 300
    assert width() <= 400


def test_a_key_is_asked_for_again(tab, backend, tmp_path):
    with serving(create_app(backend, Access("secret"), tmp_path, 60)) as url:
        tab.page.goto(url)
        tab.give(source=file("a.docx", docx(run("We have a table."))))
        for key in ("wrong", "secret"):
            tab("#key").fill(key)
            tab.submit()
            if key == "wrong":
                expect(tab.notice).to_contain_text("key")
                tab.page.reload()
        assert shown(tab.download()) == "Nous avons une table."


def test_every_route_is_described_and_can_be_tried(tab, url):
    tab.page.goto(f"{url}/docs")
    paths = httpx.get(f"{url}/openapi.json").json()["paths"]
    expect(tab(".route .trial")).to_have_count(sum(map(len, paths.values())))
    for route, field, reply in [
        ("/api/v1/mend", "track_changes", "Elle est verte."),
        ("/detect", "q", '"language"'),
        ("/v2/glossaries", "entries_format", "201"),
    ]:
        own = tab(f".route:has([data-method=POST][data-path='{route}'])")
        own.locator("summary").click()
        expect(own.locator("li code").get_by_text(field, exact=True)).to_be_visible()
        own.get_by_text("Send", exact=True).click()
        expect(own.locator("output")).to_contain_text(reply)


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [1280, 400])
def test_accessibility(scheme, width, tab, open_report):
    axe = Path(
        os.environ.get("AXE_CORE") or pytest.skip("needs axe-core; see browsers.sh")
    ).read_text()
    tab.page.emulate_media(color_scheme=scheme)
    tab.page.set_viewport_size({"width": width, "height": 800})

    def check():
        tab.page.evaluate(axe)
        found = tab.page.evaluate("axe.run()")["violations"]
        assert [
            (one["id"], node["html"], node["failureSummary"])
            for one in found
            if one["impact"] in ("serious", "critical")
            for node in one["nodes"]
        ] == []

    tab.open(f"{SOURCE}\n\n{DIRECTOR[0]}", f"{DRAFT}\n\n{DIRECTOR[1]}")
    tab.decide("#d1-2", "accept")
    tab.decide("#d1-5", "reject")
    tab.type("d1-3", "La voici.")
    tab.settle()
    tab("#t-d1-1").click()
    check()
    tab("[popovertarget=files]").click()
    check()
    tab.send(SOURCE, GERMAN)
    expect(tab.notice).to_contain_text("German")
    check()
    tab.page.goto(f"{tab.url}/docs")
    tab("summary").first.click()
    check()
    open_report()
    check()
