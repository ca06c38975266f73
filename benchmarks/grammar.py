"""Force each kind of edit on development text, and list those that the check ranks worst.

    python benchmarks/grammar.py DATA [fr] [de] [es] [--half even|odd] [--lines N] [--worst N]
    python benchmarks/grammar.py DATA --half odd --read 100

With `--read`, only the other register and the speaker's or listener's other gender are forced, and
the sentences that the check lets change are printed for someone to read. Rules were mended on the
even lines, counted from 0.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from docdecoder.analysis.english.lexicon import animacy, noun_gender
from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.english.predicates import find_predicates
from docdecoder.analysis.parsers.cached import CachedAnalyzer
from docdecoder.core.cache import ResultCache
from docdecoder.core.document import apply_replacements
from docdecoder.core.files import iter_lines
from docdecoder.features.address.cues import Source
from docdecoder.languages.forms import Edit
from docdecoder.languages.inflection.lexicon import OPPOSITE
from docdecoder.languages.registry import language_of, load_address
from docdecoder.pipeline.check.edited import Edited
from docdecoder.pipeline.check.grammar import GrammarCheck, Trial
from docdecoder.pipeline.propose.candidates import Candidate, TargetLanguage
from docdecoder.pipeline.propose.edits import merge_edits
from docdecoder.seeds.registry import open_judge

CORPORA = {
    "fr": ("talks", "diabla", "ntrex128"),
    "de": ("talks", "tatoeba-nodocs", "ntrex128"),
    "es": ("tatoeba-nodocs", "ntrex128"),
}
TERMS = {"fr": ("machine", "outil"), "de": ("Maschine", "Gerät"), "es": ("máquina", "aparato")}
LONGEST = 220  # characters; a longer sentence takes long to read


def read_pairs(data: Path, language: str, half: str, lines: slice) -> list[tuple[str, str]]:
    """Some from each corpus, in no order."""
    found = []
    for name in CORPORA[language]:
        if name == "talks":
            folder = data / "drafts" / f"talks-en-{language}"
            paths = folder / "source.en.gz", folder / f"gpt4omini.{language}.gz"
        else:
            folder = data / "parallel" / f"en-{language}"
            paths = folder / f"{name}.en.gz", folder / f"{name}.{language}.gz"
        pairs = list(zip(*map(iter_lines, paths), strict=True))[half == "odd" :: 2]
        pairs = [one for one in pairs if all(map(str.strip, one)) and len(one[0]) < LONGEST]
        random.Random(1).shuffle(pairs)
        found += pairs[lines]
    random.Random(1).shuffle(found)
    return found


def other_register(draft: Candidate) -> Iterator[Trial]:
    source = Source(draft.source)
    english = source.english(draft.link_probabilities)
    uses = list(load_address(draft.language.code)(draft.sentence, english))
    for register in ("formal", "informal"):
        edits = [one.edit for one in uses if one.register == register and one.certainty >= 0.5]
        if edits and all(edits):
            yield Trial(draft, merge_edits(edits), min(source.words, default=0), "address")


def regendered(draft: Candidate, word: int, about: frozenset[int]) -> Iterator[Trial]:
    own = draft.reading(word)
    if own and not own.fixed and own.gender in OPPOSITE and own.number != "Plur":
        edit = draft.language.morphology.regender_person(
            draft.sentence, draft.anchor(word), OPPOSITE[own.gender], singular=True
        )
        yield Trial(draft, edit or (), word, "gender", about)


def other_speaker(draft: Candidate) -> Iterator[Trial]:
    predicates = list(find_predicates(Text([draft.source])))
    for pronoun in ("i", "you"):
        words = {at for at, one in enumerate(draft.source.words) if one.form.lower() == pronoun}
        words |= {place.word for phrase, place in predicates if phrase.ref.word in words}
        for word in sorted(words):
            yield from regendered(draft, word, frozenset(words))


def other_person(draft: Candidate) -> Iterator[Trial]:
    for index, word in enumerate(draft.source.words):
        lemma = word.lemma.lower()
        if word.upos == "NOUN" and animacy(lemma) == "person" and not noun_gender(lemma):
            yield from regendered(draft, index, frozenset())


def other_pronoun(draft: Candidate) -> Iterator[Trial]:
    for index, word in enumerate(draft.source.words):
        own = draft.reading(index) if word.form.lower() in ("it", "they", "them") else None
        if own and own.gender in OPPOSITE:
            edit = draft.language.morphology.regender_pronoun(
                draft.sentence, draft.anchor(index), OPPOSITE[own.gender]
            )
            yield Trial(draft, edit or (), index, "pronoun")


def other_term(draft: Candidate) -> Iterator[Trial]:
    """One of the other gender, in place of a subject. Only its grammar is of interest."""
    for index, word in enumerate(draft.source.words):
        is_thing = word.upos == "NOUN" and animacy(word.lemma.lower()) == "thing"
        own = draft.reading(index) if is_thing and word.deprel.startswith("nsubj") else None
        if own and own.gender:
            term = TERMS[draft.language.code][own.gender == "Fem"]
            edit = draft.language.morphology.replace_noun(draft.sentence, draft.anchor(index), term)
            yield Trial(draft, edit or (), index, "glossary")


KINDS: dict[str, Callable[[Candidate], Iterator[Trial]]] = {
    "register": other_register,
    "speaker": other_speaker,
    "person": other_person,
    "pronoun": other_pronoun,
    "term": other_term,
}


def marked(text: str, edit: Edit) -> str:
    return apply_replacements(
        text, [one._replace(text=f"[{text[slice(*one[:2])]}>{one.text}]") for one in edit]
    )


def drafts_of(
    pairs: list[tuple[str, str]], language: str, cache: ResultCache
) -> Iterator[Candidate]:
    english, own = (
        CachedAnalyzer(language_of(c).parsing, "spacy", cache) for c in ("en", language)
    )
    target = TargetLanguage(language, own)
    for source, text in pairs:
        yield Candidate(english.parse([source])[0], target, text, 0.0)


def rank(drafts: list[Candidate], check: GrammarCheck, worst: int) -> None:
    for name, force in KINDS.items():
        forced = {(one.text, own.edit): own for one in drafts for own in force(one) if own.edit}
        trials, outcomes, rows = list(forced.values()), Counter(), []
        for trial, (edit, _) in zip(trials, check.check(trials), strict=True):
            outcome = "passed" if edit == trial.edit else "mended" if edit else "refused"
            outcomes[outcome] += 1
            objections = check.objections(Edited(trial, trial.edit))
            weight = max((one.weight for one in objections), default=0.0)
            rows.append((outcome != "passed", weight, outcome, trial, edit))
        print(f"{name}: {len(trials)} edits,", dict(outcomes))
        for _, weight, outcome, trial, edit in sorted(rows, key=lambda row: row[:2])[
            : -worst - 1 : -1
        ]:
            print(f"  {weight:5.1f} {outcome:7} {marked(trial.candidate.text, trial.edit)}")
            if outcome == "mended":
                print(f"{'':15} {marked(trial.candidate.text, edit)}")


def read(drafts: Iterator[Candidate], check: GrammarCheck, count: int) -> None:
    refused = 0
    for draft in drafts:
        trials = [*islice(other_register(draft), 1), *other_speaker(draft)]
        edits = [one.edit for one in check.check([one for one in trials if one.edit])]
        refused += edits.count(())
        if edit := merge_edits(edits):
            print(f"{count:4} {marked(draft.text, edit)} || {draft.source.text}", flush=True)
            count -= 1
        if not count:
            break
    print(f"{refused} edits were refused")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("languages", nargs="*", default=list(CORPORA))
    parser.add_argument("--half", choices=("even", "odd"), default="even")
    parser.add_argument("--lines", type=int, default=450, help="of each corpus")
    parser.add_argument("--skip", type=int, default=0, help="lines that were read before")
    parser.add_argument("--worst", type=int, default=10, help="edits to list of each kind")
    parser.add_argument("--read", type=int, help="changed sentences to print")
    parser.add_argument("--judge")
    given = parser.parse_args()
    cache, lines = ResultCache.open(), slice(given.skip, given.skip + given.lines)
    check = GrammarCheck(open_judge(given.judge, 1, cache))
    for language in given.languages:
        print(f"== {language}")
        drafts = drafts_of(read_pairs(given.data, language, given.half, lines), language, cache)
        if given.read:
            read(drafts, check, given.read)
        else:
            rank(list(drafts), check, given.worst)


if __name__ == "__main__":
    main()
