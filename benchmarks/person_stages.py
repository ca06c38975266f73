"""What each stage of finding people is worth: the resolver is run without one at a time.

    python benchmarks/person_stages.py DATA

It counts the nouns and names that show no gender themselves and are given one with a confidence of
0.5. In GUM's development documents the chains say which is right. In news the German reference or
a first name does, and only where the person is a woman, since any guess gets most men right.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.english.lexicon import usual_gender
from docdecoder.analysis.english.people import find_people
from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.cache import ResultCache
from docdecoder.core.document import Document
from docdecoder.evaluation.mending.corpus import read_documents, with_translation
from docdecoder.features.gender_signals import NATURAL
from docdecoder.languages.registry import load_analyzer
from docdecoder.pipeline.propose.candidates import Candidate, TargetLanguage
from docdecoder.training.coreference.parsing import Annotated, reparse
from docdecoder.training.coreference.train import read_gum

STAGES = {  # where each is, and what stands in for it
    "nothing": None,
    "the encoder": ("coref.pointers._needs", lambda *_: {}),
    "pointers to gendered words": ("english.people.gendered_words", lambda *_: ()),
    "pointers to names": ("english.evidence.Evidence.add_names", lambda *_: None),
    "short and full names": ("coref.identity._match_name", lambda *_: None),
    "repeated descriptions": ("coref.identity._match_description", lambda *_: None),
    "headlines": ("coref.identity._join_headline", lambda *_: None),
    "namesakes": ("coref.identity._leanings", lambda *_: {}),
    "a text's only person": ("coref.linking._only_people", lambda *_: {}),
    "mutual relations": ("english.people.mutual_clues", lambda *_: ()),
}
Labelled = tuple[Text, dict[WordRef, str]]


def by_chains(document: Annotated) -> Labelled:
    text, genders = Text(document.sentences), {}
    for chain in document.chains:
        phrases = [one for one in map(text.phrase_at, chain) if one and not one.plural]
        if len(shown := {one.gender for one in phrases if one.gender}) == 1:
            genders |= {
                one.ref: min(shown) for one in phrases if one.kind != "pronoun" and not one.gender
            }
    return text, genders


def by_translation(document: Document, german: TargetLanguage) -> Labelled:
    text = Text(load_analyzer("en").parse([segment.text for segment in document.segments]))

    def genders() -> Iterator[tuple[WordRef, str | None]]:
        for sentence, segment, phrases in zip(
            text.sentences, document.segments, text.phrases, strict=True
        ):
            draft = Candidate(sentence, german, segment.draft or "", 0.0)
            for one in (
                one for one in phrases if one.animacy == "person" and not (one.gender or one.plural)
            ):
                if one.kind == "name" and len(one.words) > 1:
                    yield one.ref, usual_gender(one.words[0])
                elif one.kind == "noun" and (own := draft.reading(one.ref.word)) and not own.fixed:
                    yield one.ref, NATURAL.get(own.gender)

    return text, {word: gender for word, gender in genders() if gender}


def outcomes(documents: list[Labelled], counted: set[str], reader: Reader) -> str:
    counts: Counter[str] = Counter()
    for text, genders in documents:
        for person in (one for one in find_people(text.sentences, reader=reader) if one.gender):
            for word in (one.word for one in person.mentions if one.confidence >= 0.5):
                counts["right"] += genders.get(word) == person.gender in counted
                counts["wrong"] += genders.get(word, person.gender) != person.gender
    known = sum(gender in counted for _, genders in documents for gender in genders.values())
    return f"{counts['right']} of {known}, {counts['wrong']} wrong"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data, reader = parser.parse_args().data, Reader(ResultCache.open())
    gum = [by_chains(reparse(one, load_analyzer("en"))) for one in read_gum(data / "coref", "dev")]
    folder, german = data / "parallel/en-de", TargetLanguage("de", load_analyzer("de"))
    articles = read_documents(folder / "newstest2012.en.gz")
    articles = with_translation(articles, folder / "newstest2012.de.gz", None)
    news = [by_translation(one, german) for one in articles]
    print("| without | GUM | women in news |\n|---|--:|--:|")
    for name, stage in STAGES.items():
        with patch(f"docdecoder.analysis.{stage[0]}", stage[1]) if stage else nullcontext():
            cells = outcomes(gum, {"female", "male"}, reader), outcomes(news, {"female"}, reader)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
