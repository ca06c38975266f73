"""The review page as a translator uses it."""

from playwright.sync_api import expect

# Each row's translation, without the words that are struck out.
_TRANSLATIONS = """targets => targets.map((target) =>
    [...target.childNodes].filter((one) => one.nodeName !== "DEL").map((one) => one.textContent).join(""))"""


def file(name, content):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


class Tab:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.notice, self.tally = page.locator("#notice"), page.locator("#tally")

    def __call__(self, selector):
        return self.page.locator(selector)

    def give(self, **sides):
        """Each is pasted text, or a `file`."""
        for name, given in sides.items():
            if isinstance(given, str):
                self(f"[name={name}_text]").fill(given)
            else:
                self(f"[name={name}]").set_input_files(given)
                expect(self(f"[name={name}_name]")).to_have_text(given["name"])

    def send(self, source, draft="", *, to="fr", project=None):
        self.page.goto(self.url)
        self.give(source=source, draft=draft)
        self("[name=to]").select_option(to)
        if project:
            self("[name=project]").select_option(label=project)
        self.submit()

    def submit(self):
        self("text=Translate and review").click()

    def open(self, *texts, **fields):
        self.send(*texts, **fields)
        self.settle()

    def settle(self):
        self("#review[aria-busy=false]").wait_for()

    def reload(self):
        self.page.reload()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, row, text):
        self(f"#t-{row}").click()
        self("#rows textarea").fill(text)
        self.press("Enter")

    def decide(self, scope, verdict):
        self(f"{scope} [data-verdict={verdict}]").first.click()

    def pressed(self):
        """The verdicts that the buttons show, by id."""
        buttons = self("[aria-pressed=true]").evaluate_all(
            "all => all.map((one) => ({...one.dataset}))"
        )
        return {id: one["verdict"] for one in buttons for id in one["ids"].split()}

    def translations(self):
        self.settle()
        return self(".target").evaluate_all(_TRANSLATIONS)

    def field(self, question):
        return self(f'[data-question="{question}"]').last

    def add_term(self, source, target):
        self("#new-source").fill(source)
        self("#new-target").fill(target)
        self.press("Enter")

    def from_files(self, selector):
        self("[popovertarget=files]").click()
        self(f"#files {selector}").click()

    def download(self, what="result"):
        with self.page.expect_download() as started:
            if what == "result":
                self("[data-download=result]").click()
            else:
                self.from_files(f"[data-download={what}]")
        return started.value.path().read_bytes()

    def text(self, what="result"):
        return self.download(what).decode()

    def load(self, what, given):
        with self.page.expect_file_chooser() as chooser:
            self.from_files(f"button[data-load={what}]")
        chooser.value.set_files(given)

    def edit_source(self):
        self.from_files(".edit-source")
        self("#start").wait_for()
