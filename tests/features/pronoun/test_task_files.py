from collections import Counter

import pytest

from docdecoder.core.errors import InputError
from docdecoder.features.pronoun.task_files import (
    format_task,
    read_documents,
    read_labels,
    read_task,
)

GOLD = "ils ce\tils C'\tIt 's what they want\tREPLACE_3 veulent REPLACE_0 ça\t0-2 3-0 4-1\n"
BLIND = "\t\tNo .\tNon .\t0-0 1-1\n"


def write(folder, text, name="task.tsv"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def test_a_file_comes_back_as_it_was(tmp_path):
    lines = read_task(write(tmp_path, GOLD + BLIND))
    assert lines[0].placeholders == [(3, 0), (0, 2)]
    assert format_task(lines) == GOLD + BLIND


def test_a_submission_needs_only_its_first_column(tmp_path):
    path = write(tmp_path, "il ça\n\nOTHER\t\tx\tREPLACE\n")
    assert read_labels(path) == [("il", "ça"), (), ("OTHER",)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("just text", "expected 5 tab-separated columns, found 1"),
        ("\t\tit\tREPLACE_4\t", "REPLACE_4 points past"),
        ("\t\tit\tREPLACE\t", "lacks its pronoun's position"),
        ("il il\t\tit\tREPLACE_0\t", "2 classes for 1 placeholders"),
        ("\t\tit\til\t0:0", "not a word link"),
        ("\t\tit\til\t0-1", "past the end"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"task.tsv:2: .*{cause}"):
        read_task(write(tmp_path, BLIND + line))


def test_documents_are_runs_of_equal_ids(tmp_path):
    path = write(tmp_path, BLIND * 4)
    assert [len(run) for run in read_documents(path, write(tmp_path, "a\na\nb\na\n", "ids"))] == [
        2,
        1,
        1,
    ]
    with pytest.raises(InputError, match="has 1 lines, but"):
        read_documents(path, write(tmp_path, "a\n", "ids"))


def test_the_development_set_has_its_published_counts(shared_data):
    lines = read_task(shared_data / "discomt/prediction/TEDdev.tsv")
    counts = Counter(name for line in lines for name in line.classes)
    assert (counts.total(), counts["OTHER"], counts["elles"]) == (747, 278, 16)
