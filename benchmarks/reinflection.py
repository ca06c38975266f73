"""Measure the morphology on development data: python benchmarks/reinflection.py DATA

Noun gender is scored on up to 1,200 sentences of each UD GSD development set. Changes of a person
use MT-GenEval's pairs of a masculine and a feminine sentence, both ways: a change is as the
reference if it brings in no word that the other version lacks. Agreeing words are the determiners,
adjectives and participles that differ, when only nouns, names and pronouns are given.
"""

import argparse
import gzip
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice
from pathlib import Path

import conllu

from docdecoder.analysis.syntax import Sentence, Word
from docdecoder.core.document import apply_replacements
from docdecoder.languages.forms import Edit, Gender, Morphology, Replacement
from docdecoder.languages.registry import LANGUAGES, load_analyzer, load_morphology

_MENTIONS = ("NOUN", "PRON", "ADJ", "VERB")
_COUNTERFACTUALS = "gender/mt-geneval/sentences/geneval-sentences-{0}-dev.en_{1}.{1}"
Change = tuple[int, int, str]


def report(name: str, outcomes: Iterable[str]) -> None:
    counts = Counter(outcomes)
    shares = (f"{outcome} {count / counts.total():.1%}" for outcome, count in counts.most_common())
    print(f"{name} ({counts.total():,}): {', '.join(shares)}")


def professions(data: Path) -> Iterator[str]:
    """The feminine of each single-word French profession, after an article."""
    morphology = load_morphology("fr")
    for line in (data / "lexicons/fr/professions-en-masc-fem.tsv").read_text("utf-8").splitlines():
        _, masculine, feminine = (cell.strip() for cell in line.split("\t"))
        if " " not in masculine and " " not in feminine:
            text = f"un {masculine}"
            words = (
                Word("un", 0, 2, upos="DET", head=1),
                Word(masculine, 3, len(text), upos="NOUN"),
            )
            edit = morphology.regender_person(Sentence(text, words), 1, "Fem")
            if edit is None:
                yield "refused"
            else:
                yield (
                    "right" if apply_replacements(text, edit) == f"une {feminine}" else "other form"
                )


def gold_nouns(path: Path, limit: int) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """Each sentence, with the offset and gender of its common nouns."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for tokens in islice(conllu.parse_incr(lines), limit):
            text, offset, nouns = tokens.metadata["text"], 0, []
            for token in tokens:
                gender = (token["feats"] or {}).get("Gender")
                if (
                    token["upos"] == "NOUN"
                    and gender
                    and (at := text.find(token["form"], offset)) >= 0
                ):
                    nouns.append((at, gender))
                    offset = at + len(token["form"])
            yield text, nouns


def noun_genders(data: Path, language: str, limit: int) -> None:
    morphology = load_morphology(language)
    gold = list(gold_nouns(data / f"ud/{language}_gsd-ud-dev.conllu.gz", limit))
    outcomes: dict[str, list[str]] = {"in its sentence": [], "alone": [], "by spaCy": []}
    sentences = load_analyzer(language).parse([text for text, _ in gold])
    for sentence, (_, nouns) in zip(sentences, gold, strict=True):
        places = {word.start: index for index, word in enumerate(sentence.words)}
        for index, gender in ((places[at], gender) for at, gender in nouns if at in places):
            word = sentence.words[index]
            readings = morphology.read(sentence, index), morphology.read_alone(word.form)
            guesses = [reading.gender for reading in readings] + [word.feats.get("Gender")]
            for found, guess in zip(outcomes.values(), guesses, strict=True):
                found.append("right" if guess == gender else "wrong" if guess else "undecided")
    for name, found in outcomes.items():
        report(f"{language} noun gender {name}", found)


def differences(sentence: Sentence, other: Sentence) -> list[Change]:
    """The runs of words that differ: their places in the first sentence, and the other's text."""
    forms, others = ([word.form for word in each.words] for each in (sentence, other))
    changes = []
    for tag, start, end, first, last in SequenceMatcher(None, forms, others, False).get_opcodes():
        if tag != "equal":
            changes.append((start, end, " ".join(others[first:last])))
    return changes


def mentions(sentence: Sentence, other: Sentence) -> Iterator[int]:
    """The words that the other version inflects, rather than replaces with another word."""
    for start, end, text in differences(sentence, other):
        for index in range(start, end):
            word = sentence.words[index]
            stem = word.form.lower()[: max(3, len(word.form) - 4)]
            inflected = any(form.startswith(stem) for form in text.lower().split())
            if word.upos in _MENTIONS and (inflected or word.upos == "PRON"):
                yield index


def words_of(text: str) -> Counter[str]:
    return Counter(text.lower().replace("’", "'").replace("'", "' ").split())


def judge(sentence: Sentence, edit: Edit | None, other: Sentence) -> str:
    """Whether an edit brings in only words that the other version has."""
    if not edit:
        return "not changed"
    before, after = words_of(sentence.text), words_of(apply_replacements(sentence.text, edit))
    return "differs" if (after - before) - (words_of(other.text) - before) else "as the reference"


def merge(edits: Iterable[Edit | None]) -> Edit:
    merged: list[Replacement] = []
    for replacement in sorted({replacement for edit in edits for replacement in edit or ()}):
        if not merged or replacement.start >= merged[-1].end:
            merged.append(replacement)
    return tuple(merged)


def counterfactuals(
    data: Path, language: str, limit: int
) -> Iterator[tuple[Sentence, Gender, Sentence]]:
    """MT-GenEval's sentences, each with the gender and the text of its other version."""
    versions = []
    for name in ("masculine", "feminine"):
        path = data / _COUNTERFACTUALS.format(name, language)
        versions.append(load_analyzer(language).parse(path.read_text("utf-8").splitlines()[:limit]))
    for masculine, feminine in zip(*versions, strict=True):
        yield masculine, "Fem", feminine
        yield feminine, "Masc", masculine


def person_changes(
    morphology: Morphology, pairs: Iterable[tuple[Sentence, Gender, Sentence]]
) -> Iterator[str]:
    for sentence, gender, other in pairs:
        for index in mentions(sentence, other):
            yield judge(sentence, morphology.regender_person(sentence, index, gender), other)


def agreement_found(
    morphology: Morphology, pairs: Iterable[tuple[Sentence, Gender, Sentence]]
) -> Iterator[str]:
    """Given only nouns, names and pronouns, whether each agreeing word follows."""
    for sentence, gender, other in pairs:
        words = sentence.words
        changed = [
            index for start, end, _ in differences(sentence, other) for index in range(start, end)
        ]
        heads = [index for index in changed if words[index].upos in ("NOUN", "PRON")]
        edits = [morphology.regender_person(sentence, index, gender) for index in heads]
        for index, word in enumerate(words):  # a name is the same in both versions
            if word.upos == "PROPN" and word.deprel.startswith("nsubj"):
                edit = morphology.regender_person(sentence, index, gender)
                edits += [edit] if judge(sentence, edit, other) == "as the reference" else []
        if heads and all(edits):
            for word in (words[index] for index in changed):
                if word.upos in ("DET", "ADJ", "VERB") and "Poss" not in word.feats:
                    found = any(start <= word.start < end for start, end, _ in merge(edits))
                    yield "followed" if found else "missed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=1200, help="of each set")
    arguments = parser.parse_args()
    for language in LANGUAGES:
        started = time.process_time()
        morphology = load_morphology(language)
        print(f"{language} loads in {time.process_time() - started:.1f} s of CPU time")
        noun_genders(arguments.data, language, arguments.sentences)
        pairs = list(counterfactuals(arguments.data, language, arguments.sentences))
        report(f"{language} changes of a person", person_changes(morphology, pairs))
        report(f"{language} agreeing words", agreement_found(morphology, pairs))
    report("fr professions", professions(arguments.data))


if __name__ == "__main__":
    main()
