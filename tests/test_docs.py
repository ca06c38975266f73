"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# Their examples need no outside files.
RUNNABLE = ["translating", "checking", "style", "features", "ablation", "phrase-based"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("name", RUNNABLE)
def test_the_examples_run(name, cli, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    page = ROOT / "docs" / "guide" / f"{name}.md"
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("docdecoder "):
            command, _, redirected = line.partition(" > ")
            run = cli(*shlex.split(command)[1:])
            assert run.code in ((0, 3) if command.startswith("docdecoder check") else (0,)), run.err
            if redirected:
                Path(redirected).write_text(run.out, encoding="utf-8")
        else:
            subprocess.run(line, shell=True, check=True)
    for code in blocks(page, "python"):
        exec(code, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_has_the_flags_that_it_is_shown_with(page, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    text = page.read_text().replace("\\\n", " ")
    for command, rest in re.findall(
        r"^\s*docdecoder ((?:eval manual |eval |train )?\w+)(.*)", text, re.MULTILINE
    ):
        if flags := re.findall(r" (--[\w-]+)", rest):
            shown = cli(*command.split(), "--help").out
            assert [flag for flag in flags if flag not in shown] == [], command


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("models/*.md")], ids=lambda page: page.name)
def test_links_lead_to_files(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]+)#?([^)]*)", page.read_text()):
        target = page.parent / name
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in (re.sub(r"\W+", "-", one.lower()) for one in headings), name


def test_the_example_script(capsys):
    script = ROOT / "examples" / "translate.py"
    exec(script.read_text(), {"__file__": str(script)})
    assert "directrice" in capsys.readouterr().out
