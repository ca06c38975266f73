"""The ending trees of French and Spanish."""

import re
from collections import defaultdict
from pathlib import Path

from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from docdecoder.languages.inflection.endings import EndingTree
from docdecoder.training.endings.corpora import Neighbours, count_neighbours, read_rows

_ARTICLES = {
    "fr": {"le", "la", "les", "l'", "un", "une", "des", "du", "au", "aux", "ces", "cette", "son"},
    "es": {"el", "la", "los", "las", "un", "una", "del", "al", "su", "sus", "este", "esta"},
}
_FRENCH_PARTICIPLE = re.compile(r"(.*(?:é|i|u|is|it|int|ert|ort))es")


def _noun_labels(rows: list[list[str]], gendered: set[str]) -> dict[str, str]:
    """Gender (M, F or C for both), number (S, P or N for both), and + if it has a counterpart."""
    genders_of_lemma, entries = defaultdict(set), defaultdict(list)
    # Lefff has a few masculines, such as "conducteur", tagged as their feminine is.
    masculines = {lemma for form, lemma, tag in rows if tag[2:4] == "FS" and form != lemma}
    for form, lemma, tag in rows:
        mistagged = (
            tag[2] == "F"
            and lemma in masculines
            and lemma.endswith("r")
            and form.rstrip("s") == lemma
        )
        gender = "M" if mistagged else tag[2]
        genders_of_lemma[lemma].add(gender)
        entries[form].append((lemma, gender, tag[3]))
    labels = {}
    for form, readings in entries.items():
        lemmas, genders, numbers = map(set, zip(*readings, strict=True))
        paired = any(len(genders_of_lemma[lemma]) > 1 for lemma in lemmas)
        paired |= form in gendered
        labels[form] = _only(genders, "C") + _only(numbers, "N") + "+" * paired
    return labels


def _gendered_pairs(folder: Path) -> set[str]:
    """The words for men and women that differ by an ending alone."""
    male, female = (
        set((folder / f"genbit-{name}.txt").read_text("utf-8").split())
        for name in ("male", "female")
    )
    pairs = ((word, word + ending) for word in male for ending in ("e", "ne", "a"))
    return {word for pair in pairs if pair[1] in female for word in pair}


def _settle_homonyms(nouns: dict[str, str], before: Neighbours) -> None:
    """A noun listed with both genders that the corpus has only as a feminine names a thing."""
    for word, label in nouns.items():
        if label[0] == "C" and word in before:
            feminine = sum(
                before[word][article] for article in ("la", "une", "una", "cette", "esta")
            )
            masculine = sum(before[word][article] for article in ("le", "el", "un", "du", "del"))
            if feminine >= 5 and masculine <= feminine / 20:
                nouns[word] = "F" + label[1]
                if word + "s" in nouns:
                    nouns[word + "s"] = "F" + nouns[word + "s"][1]


def _adjective_labels(rows: list[list[str]]) -> dict[str, str]:
    tags = defaultdict(set)
    for form, _, tag in rows:
        tags[form].add(tag[3:5])
    return {
        form: _only({tag[0] for tag in found}, "C") + _only({tag[1] for tag in found}, "N")
        for form, found in tags.items()
    }


def _only(values: set[str], otherwise: str) -> str:
    return next(iter(values)) if len(values) == 1 else otherwise


def _french_participles() -> dict[str, str]:
    """The lexicon has no verbs, so participles come from the word list."""
    lemmas = DefaultDictionaryFactory().get_dictionary("fr")
    regular = {verb[:-2] + "ées" for verb in lemmas.values() if verb.endswith("er")}
    labels: dict[str, str] = {}
    for form in sorted({*lemmas, *regular}):
        match = _FRENCH_PARTICIPLE.fullmatch(form)
        if not match or (stem := match[1]) not in lemmas:
            continue
        verbs = {lemmas.get(stem + ending, "") for ending in ("", "e", "s", "es")}
        if (
            stem.endswith("é")
            or any(verb.endswith(("ir", "re")) for verb in verbs - {stem})
            or stem.endswith(("is", "ert"))
        ):
            labels |= {stem + "e": "FS", form: "FP"}
            labels |= {stem: "MN"} if stem.endswith("s") else {stem: "MS", stem + "s": "MP"}
    return labels


def _class_labels(
    nouns: dict[str, str], adjectives: dict[str, str], before: Neighbours, language: str
) -> dict[str, str]:
    """The likeliest part of speech: an ambiguous word is a noun if it often follows an article."""
    lemmas = DefaultDictionaryFactory().get_dictionary(language)
    labels = dict.fromkeys(nouns, "NOUN") | dict.fromkeys(adjectives, "ADJ")
    for word, neighbours in before.items():
        if not word.islower() or neighbours.total() < 2:
            continue
        articles = sum(
            count
            for other, count in neighbours.items()
            if other in _ARTICLES[language] or other.isdigit()
        )
        share = articles / neighbours.total()
        if word in adjectives:
            labels[word] = "NOUN" if word in nouns and share >= 0.15 else "ADJ"
        elif word not in nouns:
            labels[word] = "NOUN" if share > 0.5 else "X"
        elif share < 0.04 and neighbours.total() >= 50:
            verbal = lemmas.get(word, word).endswith(("ar", "er", "ir", "re"))
            labels[word] = "X" if verbal or share < 0.005 else "NOUN"
    return labels


def train_romance(data: Path, language: str) -> dict[str, EndingTree]:
    def lexicon(kind: str) -> list[list[str]]:
        (path,) = data.glob(f"lexicons/{language}/freeling-*.{kind}.gz")
        return [row for row in read_rows(path) if len(row) == 3 and row[0].islower()]

    before = count_neighbours(data, language)
    nouns = _noun_labels(lexicon("nom"), _gendered_pairs(data / "lexicons" / language))
    _settle_homonyms(nouns, before)
    adjectives = _french_participles() if language == "fr" else {}
    adjectives |= _adjective_labels(lexicon("adj"))
    classes = _class_labels(nouns, adjectives, before, language)
    examples = {"noun": nouns, "adjective": adjectives, "class": classes}
    return {name: EndingTree.fit(labels) for name, labels in examples.items()}
