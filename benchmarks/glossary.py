"""How often a glossary is obeyed, and what it does to chrF, on the development talks.

The glossaries come from those talks' references. Uses are counted by spelling alone.

    python benchmarks/glossary.py DATA
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

from docdecoder.analysis.syntax import Sentence
from docdecoder.core.document import glossary_entries
from docdecoder.evaluation.scores.bitext import LinkedPair, analyse, link_translations
from docdecoder.evaluation.scores.overlap import chrf
from docdecoder.evaluation.suites.translation import ParallelSet
from docdecoder.pipeline.options import DecoderOptions
from docdecoder.pipeline.service import Service, decode
from docdecoder.pipeline.tasks import make_tasks

TALKS = "discomt/translation/IWSLT13.TED.tst2010.en-fr"
TERMS = 50
STEADY = 0.75  # the share of a noun's occurrences that have one translation in the references


def usual_translations(pairs: Sequence[LinkedPair], share: float) -> dict[str, str]:
    """For the nouns that have one in at least this share of their occurrences, commonest first."""
    translations: dict[str, Counter[str]] = defaultdict(Counter)
    for pair in pairs:
        for own, other in pair.links:
            source, target = pair.source.words[own], pair.target.words[other]
            if source.upos == target.upos == "NOUN" and source.lemma.isalpha():
                translations[source.lemma.lower()][target.lemma.lower()] += 1
    counts = Counter(w.lemma.lower() for one in pairs for w in one.source.words if w.upos == "NOUN")
    return {
        noun: term
        for noun, count in counts.most_common()
        for term, uses in translations[noun].most_common(1)
        if count > 1 and uses >= share * count
    }


def count_uses(
    terms: Mapping[str, str], english: Sequence[Sentence], outputs: Sequence[str]
) -> tuple[int, int]:
    """How many occurrences have their term, and how many there are."""
    used = total = 0
    for sentence, output in zip(english, outputs, strict=True):
        nouns = (word.lemma.lower() for word in sentence.words if word.upos == "NOUN")
        for term, count in Counter(terms[noun] for noun in nouns if noun in terms).items():
            forms = "|".join({term, re.sub("ai?l$", "au", term)})
            used += min(count, len(re.findall(rf"(?i)\b(?:{forms})[sx]?\b", output)))
            total += count
    return used, total


def translate(talks: ParallelSet, terms: Mapping[str, str]) -> list[str]:
    options = DecoderOptions(
        to="fr", model="google-t5/t5-small", glossary=glossary_entries(terms) or None
    )
    results = decode(Service(), options, make_tasks(talks.sources))
    return [one.text for result in results for one in result.segments]


def main(data: Path) -> None:
    talks = ParallelSet.read(data / f"{TALKS}.en.xml", data / f"{TALKS}.fr.xml", "fr")
    english = analyse([one.text for talk in talks.sources for one in talk.segments], "en")
    references, plain = list(chain(*talks.references)), translate(talks, {})
    pairs = link_translations(english, references, "fr")
    steady = usual_translations(pairs, STEADY).items()

    def misses(entry: tuple[str, str]) -> int:
        used, total = count_uses(dict([entry]), english, plain)
        return total - used

    glossaries = {
        "steady nouns that are most often missed": sorted(steady, key=misses, reverse=True),
        "commonest steady nouns": list(steady),
        "commonest nouns": list(usual_translations(pairs, 0).items()),
    }
    for name, entries in glossaries.items():
        terms = dict(entries[:TERMS])
        for label, outputs in (("without", plain), ("with", translate(talks, terms))):
            used, total = count_uses(terms, english, outputs)
            print(
                f"{name}, {label}: {100 * used / total:.1f}% of {total:,} occurrences,"
                f" chrF {chrf(outputs, references).score:.2f}"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
