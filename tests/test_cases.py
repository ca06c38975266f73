"""Model-written inputs, each standing for a kind of fault, mended or translated with t5-small."""

import json
import re
from pathlib import Path

import pytest

FILES = sorted((Path(__file__).parent / "data").glob("*.jsonl"))
LINES = [line for file in FILES for line in file.read_text(encoding="utf-8").splitlines()]
CASES = {f"{case['kind']}-{case['name']}": case for case in map(json.loads, LINES)}

# What a case's `also` says in words.
ALSO = {
    "content-overlong-sentence": lambda text: all(str(n) in text for n in range(101, 401)),
    "content-placeholders": lambda text: (
        [text.count(item) for item in ("{{box.label}}", "%2$d", "{deadline}")] == [1, 1, 1]
        and not re.search(r"[XZ]\d", text)
    ),
    "files-html": lambda text: all(
        text.count(f"<{tag}") == text.count(f"</{tag}>") == 1 for tag in ("p", "em", "a")
    ),
    "files-sentence-across-cues": lambda text: len(re.findall(r"--> \S+\n\S", text)) == 2,
}

# By default their edits are only suggested: they are less sure than the limit on harm allows.
SUGGESTED = (
    "dropped-subject-mesa",  # so near the threshold that the processor's rounding decides
    "described-by-age-52-year-old",
    "described-by-job-accountants-car",
    "missed-gender-accountant-she",
    "terms-one-term",
)
BY_DEFAULT = [name for name in CASES if name not in SUGGESTED]

UNRELATED = {
    "en": "The train to {} leaves at {} o'clock.",
    "fr": "Le train pour {} part à {} heures.",
    "de": "Der Zug nach {} fährt um {} Uhr.",
    "es": "El tren a {} sale a las {}.",
}
TOWNS = ["Paris", "Oslo", "Madrid", "Lyon", "Turin", "Bern", "Porto", "Graz", "Riga", "Lille"]


def after_ten_sentences(text, language, extension):
    lines = [UNRELATED[language].format(town, hour) for hour, town in enumerate(TOWNS, 2)]
    if extension == "srt":
        cue = "{0}\n00:00:00,{0}00 --> 00:00:00,{0}90\n{1}\n"
        lines = [cue.format(*numbered) for numbered in enumerate(lines)]
    return (" " if extension == "txt" else "\n").join([*lines, text])


def with_unrelated(case):
    return {
        key: after_ten_sentences(case[key], language, case["extension"])
        for key, language in (("input", "en"), ("draft", case["to"]))
    }


def check(name, cli, write, *extra, **changed):
    case = CASES[name] | changed
    path = write(f"input.{case['extension']}", case["input"])
    for file, text in case.get("files", {}).items():
        write(file, text)
    seed = ("--model", "google-t5/t5-small")
    if "draft" in case:
        seed = ("--draft", write(f"draft.{case['extension']}", case["draft"]))
    run = cli("translate", path, "--to", case["to"], *seed, *case.get("args", ()), *extra)
    if case.get("may_refuse") and run.code == 1:
        assert "Traceback" not in run.err
        return
    assert run.code == 0, run.err
    assert not case.get("unchanged") or run.out == case["draft"]
    for pattern in case.get("must", ()):
        assert re.search(pattern, run.out, re.DOTALL), run.out
    for pattern in case.get("never", ()):
        assert not re.search(pattern, run.out, re.DOTALL), run.out
    assert "also" not in case or ALSO[name](run.out), run.out


@pytest.mark.parametrize("name", BY_DEFAULT)
def test_case(name, cli, write):
    check(name, cli, write)


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith("content")])
def test_the_seed_alone_loses_nothing(name, cli, write):
    check(name, cli, write, "--steps", 0)


@pytest.mark.parametrize("name", [one for one in BY_DEFAULT if one.startswith("missed")])
def test_unrelated_sentences_before_a_case_change_nothing(name, cli, write):
    check(name, cli, write, **with_unrelated(CASES[name]))


@pytest.mark.parametrize("name", SUGGESTED)
def test_a_doubtful_case_is_mended_once_its_suggestions_are_made(name, cli, write):
    check(name, cli, write, "--confidence", 0)
    if "draft" in CASES[name]:
        check(name, cli, write, "--confidence", 0, **with_unrelated(CASES[name]))
