"""Real systems, against what Moses and Docent recorded for them."""

import re

import pytest

from docdecoder.core.files import read_text
from docdecoder.formats.side.nbest import read_nbest
from docdecoder.seeds.phrasebased.beam import BeamWidth
from docdecoder.seeds.phrasebased.nbest import nbest_lines
from docdecoder.seeds.phrasebased.system import load_system


def _sentences(path):
    return [line.split() for line in read_text(path).splitlines() if line]


def test_scores_and_translations_are_those_of_moses(shared_data):
    folder = shared_data / "formats/moses/small-system"
    recorded = (folder / "expected-results.txt").read_text(encoding="utf-8")
    space = load_system(folder).space(_sentences(folder / "to-translate.txt"))
    state = space.beam_search()
    scores = [float(score) for score in re.findall(r"SCORE_\d = (\S+)", recorded)]
    assert [space.sentence_score(path) for path in state] == pytest.approx(scores, abs=1e-3)
    translations = [text.split() for text in re.findall(r"TRANSLATION_\d=(.*)", recorded)]
    assert [space.translation(path).words for path in state] == translations


def test_the_hypotheses_of_moses_keep_their_values(shared_data, tmp_path):
    sample = shared_data / "formats/moses/nbest-segmentation-alignment"
    # This model has no </s>, which IRSTLM then scores as an unknown word.
    model = read_text(f"{sample}.irstlm.arpa.gz")
    model = re.sub(r"(?<=1=)\s*\d+", lambda count: str(int(count[0]) + 1), model, count=1)
    model = model.replace("\\1-grams:", "\\1-grams:\n-7 </s>")
    (tmp_path / "lm").write_text(model, encoding="utf-8")
    settings = re.sub(r"path=\S+\.lm", "path=lm", read_text(f"{sample}.moses.ini"))
    settings = re.sub(r"path=\$\S+", f"path={sample}.phrase-table.gz", settings)
    (tmp_path / "moses.ini").write_text(settings, encoding="utf-8")
    system = load_system(tmp_path)
    space = system.space(_sentences(f"{sample}.source.txt"))

    lines = read_text(f"{sample}.txt").splitlines()
    for entry, line in zip(next(read_nbest(f"{sample}.txt")), lines, strict=True):
        path = space.state_from_segmentation(0, entry.text.split(), entry.segmentation)
        values = space.feature_values([path])
        del values["UnknownWordPenalty0"]  # which Moses leaves out of its lists
        recorded = [float(n) for n in line.split("|||")[2].split() if not n.endswith("=")]
        # IRSTLM starts a sentence with two <s>, whose back-off is 0.04.
        assert values.pop("IRSTLM0") == pytest.approx(recorded.pop(0), abs=0.05)
        assert list(values.values()) == pytest.approx(recorded, abs=1e-4)
        assert space.sentence_score(path) == pytest.approx(entry.score, abs=0.03)
        assert sorted(space.translation(path).links) == sorted(entry.links)

    (tmp_path / "ours").write_text(
        "".join(f"0 {line}\n" for line in nbest_lines(system, space, 0, 3)), encoding="utf-8"
    )
    ours, theirs = (next(read_nbest(path))[0] for path in (tmp_path / "ours", f"{sample}.txt"))
    assert (ours.text, ours.links, ours.segmentation) == (
        theirs.text,
        theirs.links,
        theirs.segmentation,
    )
    assert ours.score == pytest.approx(theirs.score, abs=0.03)


def test_the_beam_passes_a_monotone_one_on_docents_workload(shared_data):
    folder = shared_data / "docent-workload"
    space = load_system(folder).space(_sentences(folder / "docs5.en.txt"))
    state = space.beam_search(BeamWidth(30, 200))
    assert sum(map(space.sentence_score, state)) >= -1906.3
