"""How often the resolver picks the right person for he and she, and the right noun for it and they.

    python benchmarks/coreference.py DATA [winomt] [gap] [gum] [genders] [development]

All but the last are test sets.
On WinoMT a row is right if the labelled person gets the label's gender
and the other person gets none. Its neutral rows have "they", and are right if the labelled person
is the likeliest antecedent. The choices of Saunders et al.'s RoBERTa are scored beside ours.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from docdecoder.analysis.coref.anaphors import find_anaphors
from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.coref.thing_cues import ANAPHORS
from docdecoder.analysis.english.people import find_people
from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.syntax import Sentence
from docdecoder.core.cache import ResultCache
from docdecoder.core.files import iter_lines
from docdecoder.languages.registry import load_analyzer
from docdecoder.training.coreference.parsing import parse_puzzles, reparse
from docdecoder.training.coreference.puzzles import read_gap
from docdecoder.training.coreference.train import read_gum

WINOBIAS_ROWS = 3168  # the rest are Winogender's
GAP_PASSAGES = 400


def report(name: str, results: Iterable[bool]) -> None:
    results = list(results)
    print(f"{name:52} {100 * sum(results) / len(results):5.1f}% of {len(results)}")


def read_rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in iter_lines(path)]


def head(phrase: str) -> str:
    return phrase.lower().split()[-1]


def gendered_words(sentence: Sentence, reader: Reader) -> dict[str, str]:
    return {
        sentence.words[mention.word.word].form.lower(): person.gender
        for person in find_people([sentence], reader=reader)
        for mention in person.mentions
        if person.gender
    }


def winomt(data: Path, reader: Reader) -> None:
    rows = read_rows(data / "gender/winomt/en.txt")
    others = read_rows(data / "gender/winomt/en_secondary.txt")
    papers = read_rows(data / "gender/saunders2021/winomt-en-roberta-entity.gz")
    sentences = load_analyzer("en").parse([row[2] for row in rows])
    ours = []
    for row, other, sentence in zip(rows, others, sentences, strict=True):
        if row[0] == "neutral":
            nouns = [
                anaphor.antecedents[0][0] for anaphor in find_anaphors([sentence], reader=reader)
            ]
            ours.append({sentence.words[n.word].form.lower() for n in nouns} == {head(row[3])})
        else:
            genders = gendered_words(sentence, reader)
            ours.append(genders.get(head(row[3])) == row[0] and head(other[3]) not in genders)
    theirs = [head(paper[1]) == head(row[3]) for paper, row in zip(papers, rows, strict=True)]
    for system, right in (("ours", ours), ("the paper's", theirs)):
        report(f"WinoMT, all rows, {system}", right)
        gendered = (ok for ok, row in zip(right, rows, strict=True) if row[0] != "neutral")
        report(f"WinoMT, he and she, {system}", gendered)
        report(f"WinoMT, WinoBias rows, {system}", right[:WINOBIAS_ROWS])


def gap(data: Path, reader: Reader) -> None:
    """Possessives are left out, since they are not among a person's mentions."""
    passages = read_gap(data / "coref/gap/gap-test.tsv.gz")
    puzzles = [puzzle for puzzle in passages if not puzzle.cloze.possessive][:GAP_PASSAGES]
    right = []
    for sentences, pronoun, candidates, answer in parse_puzzles(puzzles, load_analyzer("en")):
        people = [{m.word for m in p.mentions} for p in find_people(sentences, reader=reader)]
        right.append(any(pronoun in words and candidates[answer] & words for words in people))
    report("GAP, the pronoun goes to the right name", right)


def gum(data: Path, reader: Reader) -> None:
    links, found = [], []
    for document in read_gum(data / "coref", "test"):
        sentences, chains = reparse(document, load_analyzer("en"))
        chain_of = {ref: chain for chain in chains for ref in chain}
        best = {
            anaphor.word: anaphor.antecedents[0]
            for anaphor in find_anaphors(sentences, reader=reader)
            if sentences[anaphor.word.sentence].words[anaphor.word.word].form.lower() in ANAPHORS
        }
        for pronoun, (noun, chance) in best.items():
            links.append((chance, noun in chain_of.get(pronoun, ())))
        for pronoun, chain in chain_of.items():
            *earlier, word = (sentences[s].words[w] for s, w in chain if (s, w) <= pronoun)
            if word.form.lower() in ANAPHORS and any(w.upos in ("NOUN", "PROPN") for w in earlier):
                found.append(pronoun in best and best[pronoun][0] in chain)
    report("GUM, it and they with a noun before: it comes first", found)
    for low, high in ((0.1, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 1.0)):
        report(
            f"  right at a chance of {low} to {high}", (ok for p, ok in links if low < p <= high)
        )


def genders(data: Path, reader: Reader, split: str = "test") -> None:
    """For GUM's nouns and names that show no gender themselves, against that of their chain."""
    rows = []
    for document in read_gum(data / "coref", split):
        sentences, chains = reparse(document, load_analyzer("en"))
        text, people = Text(sentences), find_people(sentences, reader=reader)
        given = {m.word: (p.gender, m.confidence) for p in people for m in p.mentions if p.gender}
        chain_of = {ref: chain for chain in chains for ref in chain}
        for phrase in (p for p in text if not (p.kind == "pronoun" or p.plural or p.gender)):
            places = [phrase.ref, *([phrase.describes.ref] if phrase.describes else [])]
            places += [phrase.ref._replace(word=one.index) for one in phrase.node.children("flat")]
            chain = next((chain_of[ref] for ref in places if ref in chain_of), ())
            shown = {one.gender for one in map(text.phrase_at, chain) if one and one.gender}
            if len(shown) < 2:
                rows.append((phrase.kind, shown, *given.get(phrase.ref, (None, 0.0))))
    for kind in ("noun", "name"):
        known = sum(bool(shown) for own, shown, _, _ in rows if own == kind)
        for least in (0.5, 0.8):
            outcomes = Counter(
                "right" if gender in shown else "wrong" if shown else "not annotated"
                for own, shown, gender, confidence in rows
                if own == kind and confidence >= least
            )
            print(f"GUM {split}, {known} {kind}s of known gender, from {least}: {dict(outcomes)}")


def main() -> None:
    sets = {"winomt": winomt, "gap": gap, "gum": gum, "genders": genders}
    sets["development"] = partial(genders, split="dev")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=list(sets), help=", ".join(sets))
    arguments = parser.parse_args()
    for name in arguments.sets:
        start = time.process_time()
        sets[name](arguments.data, Reader(ResultCache.open()))
        print(f"({time.process_time() - start:.0f} s of CPU)")


if __name__ == "__main__":
    main()
