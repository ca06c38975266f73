"""How often a glossary is obeyed, and what it does to chrF.

Its terms are the commonest nouns to which the development talks' references give one translation
in at least SHARE of their occurrences. Uses are counted by spelling alone.

    python benchmarks/glossary.py DATA [SHARE]
"""

import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path

from docdecoder.analysis.syntax import Sentence
from docdecoder.decoding.decoder import Decoder
from docdecoder.decoding.options import DecoderOptions
from docdecoder.decoding.tasks import make_tasks
from docdecoder.evaluation.bitext import analyse, link_translations
from docdecoder.evaluation.overlap import chrf
from docdecoder.evaluation.translation import ParallelSet

TALKS = {"development": "IWSLT13.TED.tst2010.en-fr", "test": "DiscoMT2015.test.raw"}
TERMS = 50


def read_talks(data: Path, name: str) -> tuple[ParallelSet, list[Sentence], list[str]]:
    source, reference = (data / f"discomt/translation/{name}.{side}.xml" for side in ("en", "fr"))
    talks = ParallelSet.read(source, reference, "fr")
    english = analyse([one.text for talk in talks.sources for one in talk.segments], "en")
    return talks, english, list(chain(*talks.references))


def commonest_terms(
    english: Sequence[Sentence], references: Sequence[str], share: float
) -> dict[str, str]:
    translations: dict[str, Counter[str]] = defaultdict(Counter)
    for pair in link_translations(english, references, "fr"):
        for own, other in pair.links:
            source, target = pair.source.words[own], pair.target.words[other]
            if source.upos == target.upos == "NOUN" and source.lemma.isalpha():
                translations[source.lemma.lower()][target.lemma.lower()] += 1
    counts = Counter(w.lemma.lower() for one in english for w in one.words if w.upos == "NOUN")
    terms = [
        (noun, term)
        for noun, count in counts.most_common()
        for term, uses in translations[noun].most_common(1)
        if uses >= share * count
    ]
    return dict(terms[:TERMS])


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


def main(data: Path, share: float = 0.75) -> None:
    sets = {label: read_talks(data, name) for label, name in TALKS.items()}
    terms = commonest_terms(*sets["development"][1:], share)
    with tempfile.TemporaryDirectory() as scratch:
        glossary = Path(scratch, "glossary.tsv")
        glossary.write_text("".join(f"{a}\t{b}\n" for a, b in terms.items()), encoding="utf-8")
        for label, (talks, english, references) in sets.items():
            for path in (None, glossary):
                options = DecoderOptions(to="fr", model="google-t5/t5-small", glossary=path)
                results = Decoder(options).translate(make_tasks(talks.sources))
                outputs = [one.text for result in results for one in result.segments]
                used, total = count_uses(terms, english, outputs)
                print(
                    f"{label} talks, {'with' if path else 'no'} glossary: {100 * used / total:.1f}%"
                    f" of {total:,} occurrences, chrF {chrf(outputs, references).score:.2f}"
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(float, sys.argv[2:]))
