import gzip

import pytest

from docdecoder.core.errors import InputError, UsageError
from docdecoder.formats.side.decisions import load_decisions


def listing(*entries):
    return '{"version": 1, "findings": [\n' + ",\n".join(entries) + "\n]}\n"


GOOD = listing(
    '{"id": "a", "decision": "accept"}',
    '{"id": "a", "decision": null}',
    '{"id": "b", "decision": " Rejected", "note": "déjà vu", "decision": null}',
    '{"id": "c", "decision": null}',
)


@pytest.mark.parametrize(
    "data", [GOOD.encode("utf-8-sig"), GOOD.encode("utf-16"), gzip.compress(GOOD.encode(), mtime=0)]
)
def test_decisions_however_they_were_saved(data, tmp_path):
    (tmp_path / "d.json").write_bytes(data)
    assert load_decisions(tmp_path / "d.json").accepts == {"a": True, "b": False}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", None, "is empty"),
        ("[]", None, "not a decisions file"),
        ('{"version": 1, "documents": []}', None, "not a decisions file"),
        ('{"findings": []}', None, 'needs "version": 1'),
        ('{\n"version": 3}', 2, "version 3 needs a newer docdecoder"),
        (
            '{"version": 2, "findings": [],\n"sentences": [{"id": "a"}]}',
            2,
            'sentence 1 needs an "id" and a "text"',
        ),
        (
            '{"version": 2, "findings": [], "sentences": [{"id": "a", "text": "Oui."},\n{"id": "a", "text": "Non."}]}',
            2,
            "two translations",
        ),
        (listing('{"id": "a", "decision": accept}'), 2, "not JSON"),
        (listing('{"id": "a", "decision": null}', '{"id": "b", "decision": "acept"}'), 3, "mean"),
        (listing('{"id": "a", "decison": "accept"}'), 2, 'needs a "decision"'),
        (listing('{"id": 7, "decision": "accept"}'), 1, 'finding 1 needs an "id"'),
        (listing('{"id": "a", "decision": true}', '{"id": "a", "decision": false}'), 3, "both"),
        pytest.param("[" * 200_000, None, "too deep", id="deep"),
    ],
)
def test_a_bad_file_names_its_line_and_cause(text, line, cause, write):
    with pytest.raises(InputError) as error:
        load_decisions(write("d.json", text))
    assert error.value.line == line
    assert cause in error.value.cause


def test_decisions_from_a_mapping():
    decisions = load_decisions({"a": "accept", "b": False, "c": None})
    assert decisions.accepts == {"a": True, "b": False}
    assert decisions.warnings({"a", "b"}) == []
    assert decisions.warnings({"a"}) == ["1 decision matches no finding: b"]
    with pytest.raises(UsageError, match="unknown decision 'maybe'"):
        load_decisions({"a": "maybe"})
