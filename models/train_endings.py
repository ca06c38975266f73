"""Train the ending trees that endings.md describes: python models/train_endings.py DATA"""

import argparse
import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from docdecoder.morphology.endings import EndingTree, describe_change, save_trees

CORPORA = ["newstest200[89]", "newstest201[01]", "tatoeba-*", "ted-train*", "europarl-200[07]*"]
LINES_PER_CORPUS = 40_000
ARTICLES = {
    "fr": {"le", "la", "les", "l'", "un", "une", "des", "du", "au", "aux", "ces", "cette", "son"},
    "es": {"el", "la", "los", "las", "un", "una", "del", "al", "su", "sus", "este", "esta"},
}
# The cells, as case, number and gender, that each German article can stand in.
GERMAN_ARTICLES = {
    "der": "NSM GSF DSF GP.",
    "die": "NSF ASF NP. AP.",
    "das": "NSN ASN",
    "den": "ASM DP.",
    "dem": "DSM DSN",
    "des": "GSM GSN",
    "ein": "NSM NSN ASN",
    "eine": "NSF ASF",
    "einen": "ASM",
}
FRENCH_PARTICIPLE = re.compile(r"(.*(?:é|i|u|is|it|int|ert|ort))es")

Neighbours = dict[str, Counter[str]]  # word -> the words just before it
Cells = set[str]  # such as "NSM": nominative singular masculine


def read_rows(path: Path) -> Iterator[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from (line.split() for line in lines)


def count_neighbours(data: Path, language: str) -> Neighbours:
    before: Neighbours = defaultdict(Counter)
    for pattern in CORPORA:
        for path in sorted(data.glob(f"parallel/en-{language}/{pattern}.{language}.gz")):
            for row in islice(read_rows(path), LINES_PER_CORPUS):
                words = re.findall(r"[\w-]+'?|\S", " ".join(row).replace("’", "'"))
                for previous, word in pairwise(words):
                    before[word][previous.lower()] += 1
    return before


def noun_labels(rows: list[list[str]]) -> dict[str, str]:
    """Gender (M, F or C for both), number (S, P or N for both), and + if it has a counterpart."""
    genders_of_lemma, entries = defaultdict(set), defaultdict(list)
    for form, lemma, tag in rows:
        genders_of_lemma[lemma].add(tag[2])
        entries[form].append((lemma, tag[2], tag[3]))
    labels = {}
    for form, readings in entries.items():
        lemmas, genders, numbers = map(set, zip(*readings, strict=True))
        paired = any(len(genders_of_lemma[lemma]) > 1 for lemma in lemmas)
        labels[form] = _only(genders, "C") + _only(numbers, "N") + "+" * paired
    return labels


def adjective_labels(rows: list[list[str]]) -> dict[str, str]:
    tags = defaultdict(set)
    for form, _, tag in rows:
        tags[form].add(tag[3:5])
    return {
        form: _only({tag[0] for tag in found}, "C") + _only({tag[1] for tag in found}, "N")
        for form, found in tags.items()
    }


def _only(values: set[str], otherwise: str) -> str:
    return next(iter(values)) if len(values) == 1 else otherwise


def french_participles() -> dict[str, str]:
    """The lexicon has no verbs, so participles come from the word list."""
    lemmas = DefaultDictionaryFactory().get_dictionary("fr")
    regular = {verb[:-2] + "ées" for verb in lemmas.values() if verb.endswith("er")}
    labels = {}
    for form in sorted({*lemmas, *regular}):
        match = FRENCH_PARTICIPLE.fullmatch(form)
        if not match or (stem := match[1]) not in lemmas:
            continue
        verbs = {lemmas.get(stem + ending, "") for ending in ("", "e", "s", "es")}
        if stem.endswith("é") or any(verb.endswith(("ir", "re")) for verb in verbs - {stem}):
            labels |= {stem + "e": "FS", form: "FP"}
            labels |= {stem: "MN"} if stem.endswith("s") else {stem: "MS", stem + "s": "MP"}
    return labels


def class_labels(
    nouns: dict[str, str], adjectives: dict[str, str], before: Neighbours, articles: set[str]
) -> dict[str, str]:
    """The likeliest part of speech: a common word is a noun if it often follows an article."""
    labels = dict.fromkeys(nouns, "NOUN") | dict.fromkeys(adjectives, "ADJ")
    for word, neighbours in before.items():
        if word.islower() and neighbours.total() >= 2:
            share = sum(neighbours[article] for article in articles) / neighbours.total()
            if word in nouns and share >= (0.15 if word in adjectives else 0.04):
                labels[word] = "NOUN"
            elif word not in adjectives and (word not in nouns or neighbours.total() >= 50):
                labels[word] = "NOUN" if share > 0.5 and word not in nouns else "X"
    return labels


def train_romance(data: Path, language: str) -> dict[str, EndingTree]:
    def lexicon(kind: str) -> list[list[str]]:
        (path,) = data.glob(f"lexicons/{language}/freeling-*.{kind}.gz")
        return [row for row in read_rows(path) if len(row) == 3 and row[0].islower()]

    nouns = noun_labels(lexicon("nom"))
    adjectives = french_participles() if language == "fr" else {}
    adjectives |= adjective_labels(lexicon("adj"))
    classes = class_labels(nouns, adjectives, count_neighbours(data, language), ARTICLES[language])
    examples = {"noun": nouns, "adjective": adjectives, "class": classes}
    return {name: EndingTree.fit(labels) for name, labels in examples.items()}


def _support(cells: Cells, neighbours: Counter[str]) -> int:
    return sum(
        neighbours[article]
        for article, patterns in GERMAN_ARTICLES.items()
        if neighbours[article] and any(re.search(p, " ".join(cells)) for p in patterns.split())
    )


def _analysis_label(form: str, lemma: str, gender: str, cells: Cells) -> str:
    """The way to the lemma, the gender, the singular's cases and the plural's."""
    cases = ("".join(c for c in "NADG" if c + number + gender in cells) for number in "SP")
    return ",".join([describe_change(form.lower(), lemma.lower()), gender, *cases])


def declension_labels(analyses: dict[str, dict[tuple[str, str], Cells]]) -> dict[str, str]:
    """From a lemma and its gender to its accusative, genitive and plural."""
    paradigms: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for form, readings in analyses.items():
        for (lemma, gender), cells in readings.items():
            for cell in cells:
                paradigms[lemma.lower(), gender][cell[:2]].append(form.lower())
    labels = {}
    for (lemma, gender), forms in paradigms.items():
        if lemma in forms["NS"] and forms["GS"] and forms["AS"]:
            # "des Arztes" and "des Vertrags", but "des Prozesses".
            pick = max if len(re.findall("[aeiouäöüy]+", lemma)) == 1 else min
            genitive = pick(sorted(forms["GS"]), key=len)
            accusative = min(sorted(forms["AS"]), key=len)
            plural = min(sorted(forms["NP"]) or [lemma], key=lambda form: form.endswith("s"))
            changes = (describe_change(lemma, form) for form in (accusative, genitive, plural))
            labels[lemma + gender] = ",".join(changes)
    return labels


def train_german(data: Path) -> dict[str, EndingTree]:
    before = count_neighbours(data, "de")
    listed = defaultdict(list)
    for row in read_rows(data / "lexicons/de/wiktionary-noun-gender.tsv.gz"):
        if len(row) == 2 and row[0].isalpha():
            listed[row[0]].append(row[1].upper())

    analyses: dict[str, dict[tuple[str, str], Cells]] = defaultdict(lambda: defaultdict(set))
    adjectival = set()
    for form, lemma, *tags in read_rows(data / "lexicons/de/morphy-nouns.tsv.gz"):
        for tag in tags if form.isalpha() and form[0] in (lemma[0], "Ä", "Ö", "Ü") else ():
            case, number, gender, kind, *_ = [*tag.split(":"), "", "", ""]
            # Any adjective or infinitive can serve as a noun. Keep those that do.
            attested = lemma in listed or before[form].total() > 2
            if kind == "ADJ":
                adjectival.update([form] if attested else [])
            elif gender in ("MAS", "FEM", "NEU", "NOG") and (kind != "INF" or attested):
                analyses[form][lemma, gender[0]].add(case[0] + number[0] + gender[0])

    nouns = dict.fromkeys(sorted(map(str.lower, adjectival)), "adjectival")
    for form, readings in analyses.items():
        ranked = sorted(
            readings.items(),
            key=lambda item: (-_support(item[1], before[form]), item[0][0] != form, item[0]),
        )
        labels = [_analysis_label(form, *key, cells) for key, cells in ranked]
        nouns[form.lower()] = " ".join(labels + ["adjectival"] * (form in adjectival))

    # The longer list has only genders, so it adds just the words that the tree would get wrong.
    first = EndingTree.fit(nouns)
    for word, genders in listed.items():
        guess = first.predict(word.lower())
        if word.lower() not in nouns and not any(f"0,{gender},N" in guess for gender in genders):
            nouns[word.lower()] = f"0,{genders[0]},{'NADG' if genders[0] == 'F' else 'NAD'},"
    return {
        "noun": EndingTree.fit(nouns),
        "declension": EndingTree.fit(declension_labels(analyses)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--languages", nargs="+", default=["fr", "de", "es"])
    arguments = parser.parse_args()
    for language in arguments.languages:
        data = arguments.data
        trees = train_german(data) if language == "de" else train_romance(data, language)
        save_trees(Path(__file__).with_name(f"endings-{language}.safetensors"), trees)


if __name__ == "__main__":
    main()
