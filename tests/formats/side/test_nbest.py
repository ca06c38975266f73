import math

import pytest

from docdecoder.core.errors import InputError
from docdecoder.formats.side.nbest import NbestEntry, read_nbest


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("0 |||\tUn chat. |||\t-1.5 ", NbestEntry("Un chat.", -1.5)),
        (
            "0||| l&apos; &amp;lt; a @-@ b ||| lm: -4 w= -2 ||| -1e-2",
            NbestEntry("l' &lt; a-b", -0.01),
        ),
        (
            "0 ||| a b c ||| LM0= -4 ||| -2 ||| 0=2 1-2=0-1 ||| 0-2 1-0 ",
            NbestEntry(
                "a b c", -2, ((0, 2), (1, 0)), ((range(1), range(2, 3)), (range(1, 3), range(2)))
            ),
        ),
        (
            "0 ||| Haus@@ tür zu ||| 0-0 0-1 1-2 2-3 ||| WordScores= -1 -1 -1 -1 ||| F0= -4 ||| -1",
            NbestEntry("Haustür zu", -4, ((0, 0), (1, 1))),
        ),
        (
            "0 ||| ▁ Un ▁ch at . ||| 0-1 1-3 ||| F0= -4 ||| -4",
            NbestEntry("Un chat.", -4, ((0, 0), (1, 1))),
        ),
        ("0 ||| la |0-0| porte |1-1| ||| LM0= -2 ||| -2", NbestEntry("la porte", -2)),
        ("0 |||  ||| 0-0 ||| F0= -9 ||| -9", NbestEntry("", -9, ())),
    ],
)
def test_entries(save, line, expected):
    assert list(read_nbest(save(line))) == [[expected]]


def test_fairseq_ids_are_sorted_and_scores_become_natural_logs(save):
    path = save(
        "2021-01-01 | INFO | loading\n"
        "S-1\tdoor@@ way now\nH-1\t-1\tvite por@@ te\nP-1\t-1 -1\nA-1\t0-1 1-2 2-0\n"
        "H-1\t-2\tporte\n"
        "S-0\ta\nH-0\t-3\tun .\nD-0\t-3\tun.\nGenerate test with beam=2: BLEU4 = 1\n"
    )
    bit = math.log(2)
    assert list(read_nbest(path)) == [
        [NbestEntry("un.", -3 * bit * 3)],  # per token, the end included
        [NbestEntry("vite porte", -bit * 2, ((0, 1), (1, 0))), NbestEntry("porte", -2 * bit * 2)],
    ]


def test_fairseq_may_skip_a_sentence(save):
    assert [len(own) for own in read_nbest(save("H-0\t-1\ta\nH-2\t-1\tb"))] == [1, 0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 ||| a ||| -1\n2 ||| b ||| -1", ":2: no hypothesis for id 1"),
        ("1 ||| a ||| -1", ":1: no hypothesis for id 0"),
        ("0 ||| a ||| -1\n1 ||| b ||| -1\n0 ||| c ||| -1", ":3: id 0 follows id 1"),
        ("0 ||| a ||| nan", "not a finite number"),
        ("0 ||| a ||| -1,5", "not a number"),
        ("0 ||| a ||| F0= -1", "no total score"),
        ("0 ||| a", "expected 'id"),
        ("x ||| a ||| 1", "not a whole number"),
        ("0 ||| a ||| b c ||| -1", "neither a score"),
        ("0 ||| a ||| LM0= 1 ||| -1 ||| 0=0 ||| 0-4", "token 4"),
        ("H-0\t-inf\ta", "not a finite number"),
        ("Plain prose.", "not an n-best list"),
    ],
)
def test_bad_lists_are_refused(save, text, message):
    with pytest.raises(InputError, match=message):
        list(read_nbest(save(text)))


@pytest.mark.parametrize(
    ("name", "segments"),
    [
        ("formats/moses/nbest-plain.txt", 3),
        ("formats/moses/nbest-segmentation-alignment.txt", 1),
        ("formats/marian/nbest-alignment-wordscores.txt", 30),
        ("gender/saunders2021/nbest/enes.wmt.4.gz", 3000),
    ],
)
def test_published_lists(shared_data, name, segments):
    lists = list(read_nbest(shared_data / name))
    assert len(lists) == segments
    for entry in (entry for entries in lists for entry in entries):
        assert "@@" not in entry.text
        assert all(target < len(entry.text.split()) for _, target in entry.links or ())
