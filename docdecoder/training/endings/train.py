"""Training the trees that tell a word's gender, number and declension from its ending."""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from docdecoder.languages.inflection.endings import EndingTree, describe_change, save_trees

_CORPORA = ["newstest200[89]", "newstest201[01]", "tatoeba-*", "ted-train*", "europarl-200[07]*"]
_LINES_PER_CORPUS = 40_000
_ARTICLES = {
    "fr": {"le", "la", "les", "l'", "un", "une", "des", "du", "au", "aux", "ces", "cette", "son"},
    "es": {"el", "la", "los", "las", "un", "una", "del", "al", "su", "sus", "este", "esta"},
}
# The cells, as case, number and gender, that each German article speaks for.
_GERMAN_ARTICLES = {
    "der": "NSM GP.",
    "die": "NSF ASF NP. AP.",
    "das": "NSN ASN",
    "den": "ASM DP.",
    "dem": "DSM DSN",
    "des": "GSM GSN",
    "ein": "NSM NSN ASN",
    "eine": "NSF ASF",
    "einen": "ASM",
}
_FRENCH_PARTICIPLE = re.compile(r"(.*(?:é|i|u|is|it|int|ert|ort))es")

Neighbours = dict[str, Counter[str]]  # word -> the words just before it
Cells = set[str]  # such as "NSM": nominative singular masculine


def _read_rows(path: Path) -> Iterator[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from (line.split() for line in lines)


def _count_neighbours(data: Path, language: str) -> Neighbours:
    before: Neighbours = defaultdict(Counter)
    for pattern in _CORPORA:
        for path in sorted(data.glob(f"parallel/en-{language}/{pattern}.{language}.gz")):
            for row in islice(_read_rows(path), _LINES_PER_CORPUS):
                words = re.findall(r"[\w-]+'?|\S", " ".join(row).replace("’", "'"))
                for previous, word in pairwise(words):
                    before[word][previous.lower()] += 1
    return before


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


def _train_romance(data: Path, language: str) -> dict[str, EndingTree]:
    def lexicon(kind: str) -> list[list[str]]:
        (path,) = data.glob(f"lexicons/{language}/freeling-*.{kind}.gz")
        return [row for row in _read_rows(path) if len(row) == 3 and row[0].islower()]

    before = _count_neighbours(data, language)
    nouns = _noun_labels(lexicon("nom"), _gendered_pairs(data / "lexicons" / language))
    _settle_homonyms(nouns, before)
    adjectives = _french_participles() if language == "fr" else {}
    adjectives |= _adjective_labels(lexicon("adj"))
    classes = _class_labels(nouns, adjectives, before, language)
    examples = {"noun": nouns, "adjective": adjectives, "class": classes}
    return {name: EndingTree.fit(labels) for name, labels in examples.items()}


def _support(cells: Cells, neighbours: Counter[str]) -> int:
    return sum(
        neighbours[article]
        for article, patterns in _GERMAN_ARTICLES.items()
        if neighbours[article] and any(re.search(p, " ".join(cells)) for p in patterns.split())
    )


def _weight(form: str, lemma: str, gender: str, cells: Cells, neighbours: Counter[str]) -> float:
    """How likely an analysis is. A dictionary form is favoured, unless it is an infinitive."""
    prior = 1.0 if form != lemma else 0.5 if gender == "N" and form.endswith("n") else 2.0
    return prior * (1 + _support(cells, neighbours))


def _analysis_label(form: str, lemma: str, gender: str, cells: Cells) -> str:
    """The way to the lemma, the gender, the singular's cases and the plural's."""
    cases = ("".join(c for c in "NADG" if c + number + gender in cells) for number in "SP")
    return ",".join([describe_change(form.lower(), lemma.lower()), gender, *cases])


def _declension_labels(analyses: dict[str, dict[tuple[str, str], Cells]]) -> dict[str, str]:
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
            accusative = lemma
            plural = min(sorted(forms["NP"]) or [lemma], key=lambda form: form.endswith("s"))
            if weak := sorted((set(forms["GS"]) & set(forms["AS"])) - {lemma}, key=len):
                accusative = genitive = weak[0]  # "den Studenten"
                plural = genitive if genitive in forms["NP"] else plural
            changes = (describe_change(lemma, form) for form in (accusative, genitive, plural))
            labels[lemma + gender] = ",".join(changes)
    return labels


def _train_german(data: Path) -> dict[str, EndingTree]:
    before = _count_neighbours(data, "de")
    listed = defaultdict(list)
    for row in _read_rows(data / "lexicons/de/wiktionary-noun-gender.tsv.gz"):
        if len(row) == 2 and row[0].isalpha():
            listed[row[0]].append(row[1].upper())

    analyses: dict[str, dict[tuple[str, str], Cells]] = defaultdict(lambda: defaultdict(set))
    adjectival = set()
    for form, lemma, *tags in _read_rows(data / "lexicons/de/morphy-nouns.tsv.gz"):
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
        weights = {
            key: _weight(form, *key, cells, before[form]) for key, cells in sorted(readings.items())
        }
        ranked = sorted(weights, key=weights.__getitem__, reverse=True)
        labels = [_analysis_label(form, *key, readings[key]) for key in ranked]
        nouns[form.lower()] = " ".join(labels + ["adjectival"] * (form in adjectival))

    # The longer list has only genders, so it adds just the words that the tree gets wrong.
    # Each round's additions mislead the tree about a few others.
    for _ in range(3):
        tree = EndingTree.fit(nouns)
        for word, genders in listed.items():
            guess = tree.predict(word.lower())
            if word.lower() not in nouns and not any(
                f"0,{letter},N" in guess for letter in genders
            ):
                cases = ("NADG" if letter == "F" else "NAD" for letter in genders)
                nouns[word.lower()] = " ".join(map("0,{},{},".format, genders, cases))
    return {
        "noun": EndingTree.fit(nouns),
        "declension": EndingTree.fit(_declension_labels(analyses)),
    }


def train_endings(data: Path, language: str, output: Path) -> None:
    """`data` holds the lexicons and corpora that models/endings.md names."""
    trees = _train_german(data) if language == "de" else _train_romance(data, language)
    save_trees(output, trees)
