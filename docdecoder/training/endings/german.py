"""The ending trees of German."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from docdecoder.languages.inflection.endings import EndingTree, describe_change
from docdecoder.training.endings.corpora import count_neighbours, read_rows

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
Cells = set[str]  # such as "NSM": nominative singular masculine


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


def train_german(data: Path, language: str) -> dict[str, EndingTree]:
    before = count_neighbours(data, language)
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
