"""The word aligner's agreement with DiscoMT's links, and its speed, beside two peers.

Usage: python benchmarks/alignment.py DATA [--dev] [--bert N]

DiscoMT's links are automatic too, so agreement with them is no measure of being right. The peers
are the diagonal and, on N pairs, mutual nearest neighbours in multilingual BERT's eighth layer.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from docdecoder.analysis.alignment.aligner import Aligner
from docdecoder.analysis.syntax import Sentence
from docdecoder.analysis.words import plain_sentence
from docdecoder.evaluation.scores.bitext import LinkedPair, read_linked
from docdecoder.evaluation.scores.measures import f_score, per_cent
from docdecoder.evaluation.suites.base import spread_sample
from docdecoder.features.pronoun.task_files import read_task
from docdecoder.languages.registry import language_of, load_aligner, load_analyzer

Align = Callable[[Sentence, Sentence], list[tuple[int, int]]]

KINDS = {"nouns": ("NOUN", "PROPN"), "pronouns": ("PRON",)}
BERT, BERT_LAYERS = "google-bert/bert-base-multilingual-cased", 8


def read_test_set(data: Path) -> list[LinkedPair]:
    stem = data / "discomt" / "translation" / "DiscoMT2015.test.tok"
    return read_linked(f"{stem}.en", f"{stem}.fr", f"{stem}.en-fr.alig")


def read_development_set(data: Path) -> list[LinkedPair]:
    """The prediction task's file, with the removed words put back."""
    pairs = []
    for line in read_task(data / "discomt" / "prediction" / "TEDdev.tsv"):
        words = list(line.target)
        for placeholder, word in zip(line.placeholders, line.removed, strict=True):
            words[placeholder.target] = word
        kept = [place for place, word in enumerate(words) if word != "NONE"]
        source, target = (
            plain_sentence(" ".join(side), tokenized=True)
            for side in (line.source, [words[place] for place in kept])
        )
        links = [(i, kept.index(j)) for i, j in line.links if j in kept]
        pairs.append(LinkedPair(source, target, links))
    return pairs


def parsed(pairs: Sequence[LinkedPair]) -> list[LinkedPair]:
    sources = load_analyzer("en").parse([pair.source.text for pair in pairs], tokenized=True)
    targets = load_analyzer("fr").parse([pair.target.text for pair in pairs], tokenized=True)
    return list(map(LinkedPair, sources, targets, (pair.links for pair in pairs)))


def diagonal(source: Sentence, target: Sentence) -> list[tuple[int, int]]:
    rows, columns = len(source.words), len(target.words)
    return [(row, int((row + 0.5) * columns / rows)) for row in range(rows)]


def without_tags(source: Sentence, target: Sentence) -> list[tuple[int, int]]:
    sides = (plain_sentence(side.text, tokenized=True) for side in (source, target))
    return load_aligner("fr").align(*sides)


def bert_aligner() -> Align:
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(BERT)
    model = AutoModel.from_pretrained(BERT).eval()
    model.encoder.layer = model.encoder.layer[:BERT_LAYERS]

    @torch.inference_mode()
    def embed(sentence: Sentence) -> tuple[torch.Tensor, list[int]]:
        forms = [word.form for word in sentence.words]
        pieces = tokenizer(forms, is_split_into_words=True, return_tensors="pt")
        states = model(**pieces).last_hidden_state[0, 1:-1]
        return torch.nn.functional.normalize(states, dim=1), pieces.word_ids()[1:-1]

    def align(source: Sentence, target: Sentence) -> list[tuple[int, int]]:
        (left, rows), (right, columns) = embed(source), embed(target)
        similarity = left @ right.T
        forward, backward = similarity.argmax(1).tolist(), similarity.argmax(0).tolist()
        return sorted({(rows[i], columns[j]) for i, j in enumerate(forward) if backward[j] == i})

    return align


def compare(aligners: dict[str, Align], pairs: Sequence[LinkedPair]) -> None:
    headings = [f"{kind} {score}" for kind in KINDS for score in "PRF"]
    print(f"\n| {len(pairs):,} pairs | {' | '.join(headings)} | ms a pair | time / ours |")
    print("|---" + "|--:" * (len(headings) + 2) + "|")
    ours = 0.0
    for name, align in aligners.items():
        align(pairs[0].source, pairs[0].target)  # loading is not timed
        began = time.process_time()
        found = [align(pair.source, pair.target) for pair in pairs]
        seconds = time.process_time() - began
        ours = ours or seconds
        cells = [
            f"{score:.1f}" for tags in KINDS.values() for score in agreement(pairs, found, tags)
        ]
        cells += [f"{1000 * seconds / len(pairs):.2f}", f"{seconds / ours:.2f}"]
        print(f"| {name} | {' | '.join(cells)} |")


def agreement(
    pairs: Sequence[LinkedPair], found: Sequence[list[tuple[int, int]]], tags: Sequence[str]
) -> tuple[float, float, float]:
    """Precision, recall and F over the links of English words with these tags."""
    right = given = wanted = 0
    for pair, links in zip(pairs, found, strict=True):
        ours, theirs = (
            {link for link in side if pair.source.words[link[0]].upos in tags}
            for side in (links, pair.links)
        )
        right, given, wanted = right + len(ours & theirs), given + len(ours), wanted + len(theirs)
    return per_cent(right, given), per_cent(right, wanted), f_score(right, given, wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--dev", action="store_true", help="use the development talks")
    parser.add_argument("--bert", type=int, default=0, metavar="N", help="pairs to give to BERT")
    arguments = parser.parse_args()
    pairs = parsed((read_development_set if arguments.dev else read_test_set)(arguments.data))
    ours: dict[str, Align] = {"docdecoder": load_aligner("fr").align}
    reduced = {
        "without tags": without_tags,
        "without the table": Aligner(None, language_of("fr").object_pronouns).align,
    }
    compare(ours | reduced | {"diagonal": diagonal}, pairs)
    if arguments.bert:
        compare(ours | {"multilingual BERT": bert_aligner()}, spread_sample(pairs, arguments.bert))


if __name__ == "__main__":
    main()
