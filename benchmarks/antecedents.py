"""How often the network's likeliest latent link is the antecedent annotated in ParCorFull.

    python benchmarks/antecedents.py DATA [NETWORK ...]

Counted are it, they and them that are annotated as anaphoric and have an earlier noun phrase in
their chain. A pick is right if it is the head of such a phrase, or a conjunct of that head.
"""

import argparse
import tarfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from docdecoder.analysis.coref.anaphors import find_anaphors
from docdecoder.analysis.coref.candidates import (
    agreeing_phrases,
    all_phrases,
    ancestors,
    find_pronouns,
    is_plural,
)
from docdecoder.analysis.coref.resolvers import Discourse, OwnResolver
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.features.pronoun.inputs import describe
from docdecoder.features.pronoun.network import PronounNetwork
from docdecoder.features.pronoun.prediction import parse_tokens
from docdecoder.features.pronoun.storage import find_network, load_network

PARTS = ("TED", "DiscoMT", "news")  # TED holds the development talks, DiscoMT the test talks

Picker = Callable[[Sequence[Sentence], WordRef], WordRef | None]


class Annotated(NamedTuple):
    sentences: list[Sentence]
    antecedents: dict[WordRef, set[WordRef]]  # by pronoun


def read_part(archive: tarfile.TarFile, part: str) -> Iterator[Annotated]:
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False)

    def elements(name: str) -> list[etree._Element]:
        return list(etree.parse(archive.extractfile(name), parser).getroot())

    for name in sorted(archive.getnames()):
        if f"/{part}/EN/Basedata/" not in name or not name.endswith("_words.xml"):
            continue
        stem = name.replace("Basedata", "Markables").removesuffix("words.xml")
        forms = {word_number(word.get("id")): word.text or "_" for word in elements(name)}
        spans = sorted(span_words(one) for one in elements(f"{stem}sentence_level.xml"))
        spans = [[number for number in span if number in forms] for span in spans]
        sentences = parse_tokens([[forms[number] for number in span] for span in spans])
        places = {
            number: WordRef(sentence, index)
            for sentence, span in enumerate(spans)
            for index, number in enumerate(span)
        }
        markables = elements(f"{stem}coref_level.xml")
        yield Annotated(sentences, annotated_antecedents(sentences, markables, places))


def word_number(name: str) -> int:
    return int(name.removeprefix("word_"))


def span_words(markable: etree._Element) -> list[int]:
    runs = [run.split("..") for run in markable.get("span").split(",")]
    return [n for run in runs for n in range(word_number(run[0]), word_number(run[-1]) + 1)]


def annotated_antecedents(
    sentences: Sequence[Sentence], markables: Sequence[etree._Element], places: dict[int, WordRef]
) -> dict[WordRef, set[WordRef]]:
    pronouns = set(find_pronouns(sentences))
    chain_of, heads = {}, defaultdict(set)
    for markable in markables:
        chain = markable.get("coref_class", "empty")
        words = [places[number] for number in span_words(markable) if number in places]
        if chain == "empty" or not words:
            continue
        if markable.get("mention") == "np":
            heads[chain] |= heads_of(sentences, words)
        elif markable.get("type") == "anaphoric" and len(words) == 1 and words[0] in pronouns:
            chain_of[words[0]] = chain
    earlier = {
        pronoun: {head for head in heads[chain] if head < pronoun}
        for pronoun, chain in chain_of.items()
    }
    return {pronoun: found for pronoun, found in earlier.items() if found}


def heads_of(sentences: Sequence[Sentence], words: Sequence[WordRef]) -> set[WordRef]:
    head = min(words, key=lambda word: len(ancestors(sentences[word.sentence], word.word)))
    conjuncts = sentences[head.sentence].children(head.word, "conj", "appos")
    return {head} | {WordRef(head.sentence, index) for index in conjuncts} & set(words)


def nearest_noun(sentences: Sequence[Sentence], pronoun: WordRef) -> WordRef | None:
    phrases = all_phrases(sentences, pronoun)
    return next((p for p in phrases if sentences[p.sentence].words[p.word].upos != "PRON"), None)


def nearest_of_its_number(sentences: Sequence[Sentence], pronoun: WordRef) -> WordRef | None:
    plural = sentences[pronoun.sentence].words[pronoun.word].form.lower() != "it"
    phrases = agreeing_phrases(sentences, pronoun)
    return next(
        (p for p in phrases if is_plural(sentences[p.sentence].words[p.word]) == plural), None
    )


def latent_link(network: PronounNetwork) -> Picker:
    def pick(sentences: Sequence[Sentence], pronoun: WordRef) -> WordRef | None:
        occurrence = describe(OwnResolver(Discourse(sentences)), pronoun, network.form)
        links = zip(network.link_weights(occurrence), occurrence.candidates, strict=True)
        nouns = [
            (weight, place)
            for weight, place in links
            if place and sentences[place.sentence].words[place.word].upos != "PRON"
        ]
        return max(nouns)[1] if nouns else None

    return pick


def count_right(documents: Iterator[Annotated], pickers: dict[str, Picker]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for sentences, antecedents in documents:
        resolved = {
            one.word: one.antecedents[0][0] for one in find_anaphors(sentences) if one.antecedents
        }
        for pronoun, right in antecedents.items():
            counts["pronouns"] += 1
            for name, pick in pickers.items():
                counts[name] += pick(sentences, pronoun) in right
            counts["the resolver"] += resolved.get(pronoun) in right
            counts["among the candidates"] += bool(right & {*agreeing_phrases(sentences, pronoun)})
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("networks", type=Path, nargs="*", help="besides the shipped ones")
    arguments = parser.parse_args()
    pickers: dict[str, Picker] = {
        "nearest noun": nearest_noun,
        "nearest noun of its number": nearest_of_its_number,
        **{f"latent link, {name}": latent_link(find_network(name)) for name in ("fr", "de")},
        **{f"latent link, {p.stem}": latent_link(load_network(p)) for p in arguments.networks},
    }
    with tarfile.open(arguments.data / "pronouns/parcorfull.tar.gz") as archive:
        columns = {part: count_right(read_part(archive, part), pickers) for part in PARTS}
    columns["all"] = sum(columns.values(), Counter())
    print(f"{'':32}" + "".join(f"{part:>9}" for part in columns))
    for row in columns["all"]:
        cells = (
            f"{counts[row]:9}" if row == "pronouns" else f"{counts[row] / counts['pronouns']:9.1%}"
            for counts in columns.values()
        )
        print(f"{row:32}" + "".join(cells))


if __name__ == "__main__":
    main()
