"""`check` as a step of a team's CI."""

import json
import os
import re
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest

SCHEMA = os.environ.get("SARIF_SCHEMA")
XLIFF = """<xliff version="1.2"><file original="f" source-language="en"><body>
<trans-unit id="a">
  <source>Hello. I am tired.</source>
  <target>Bonjour.
    Je suis fatigué.</target>
</trans-unit></body></file></xliff>"""
FILES = {  # each has its error in the line with "fatigué"
    "a, b.po": 'msgid "Hello. I am tired."\nmsgstr ""\n"Bonjour. "\n"Je suis fatigué."\n',
    "deep/é.xlf": XLIFF,
    "c.md": "---\nid: 1\n---\nBonjour.\nJe suis fatigué.\n",
}


@pytest.fixture
def check(cli, write):
    for name, text in FILES.items():
        write(f"fr/{name}", text)
        write(f"en/{name}", "Hello. I am tired.\n" if name == "c.md" else text)
    arguments = "check", "en", "--to", "fr", "--draft", Path("fr").resolve(), "--gender", "I=female"
    return lambda format: cli(*arguments, "--output-format", format).out


PLACES = {
    (f"fr/{name}", number)
    for name, text in FILES.items()
    for number, line in enumerate(text.splitlines(), 1)
    if "fatigué" in line
}


@pytest.mark.skipif(not SCHEMA, reason="SARIF_SCHEMA does not name OASIS's sarif-schema-2.1.0.json")
def test_sarif_is_valid(check):
    jsonschema.validate(json.loads(check("sarif")), json.loads(Path(SCHEMA).read_bytes()))


def test_sarif_has_the_right_lines(check):
    log = json.loads(check("sarif"))
    places = (one["locations"][0]["physicalLocation"] for one in log["runs"][0]["results"])
    found = {(one["artifactLocation"]["uri"], one["region"]["startLine"]) for one in places}
    assert {(unquote(uri), line) for uri, line in found} == PLACES
    assert all(re.fullmatch(r"[\w/.%]+", uri, re.ASCII) for uri, _ in found)


def test_gitlab_and_github_get_the_right_lines(check):
    issues = json.loads(check("gitlab"))
    assert {(i["location"]["path"], i["location"]["lines"]["begin"]) for i in issues} == PLACES
    assert len({one["fingerprint"] for one in issues}) == len(PLACES)
    assert all("fatiguée" in one["description"] and one["severity"] == "major" for one in issues)
    commands = re.findall(r"(?m)^::error file=([^,:]+),line=(\d+),.*::.*fatiguée", check("github"))
    assert {(unquote(file), int(line)) for file, line in commands} == PLACES


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--confidence", 1], 3),
        (["--confidence", 1, "--fail-on", "change,fault"], 0),
        (["--confidence", 0, "--fail-on", "change,fault"], 3),
        (["--confidence", 0, "--fail-on", "none"], 0),
        (["--fail-on", "changes"], 2),
        (["--output-format", "xml"], 2),
    ],
)
def test_what_fails_the_run(flags, code, cli, job):
    run = cli("check", *job(), *flags)
    assert (run.code, len(run.out.splitlines())) == (code, 0 if code == 2 else 2)


def test_a_lost_number_is_a_fault(cli, write):
    write("a.po", 'msgid "We paid 85 euros."\nmsgstr "Nous avons payé."\n')
    runs = (cli("check", "a.po", "--to", "fr", "--fail-on", kind) for kind in ("fault", "change"))
    assert [run.code for run in runs] == [3, 0]
