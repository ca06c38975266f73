"""A term as a part of a German compound: "Raumdaten" becomes "Bereichsdaten"."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from operator import le
from typing import NamedTuple

import regex

from docdecoder.analysis.alignment.aligner import ATTESTED
from docdecoder.analysis.syntax import Sentence, Word
from docdecoder.features.renderings import as_noun
from docdecoder.languages.forms import Edit, Morphology, Number, Replacement
from docdecoder.languages.inflection.rewrite import capitalize
from docdecoder.languages.inflection.wordlist import CACHED_WORDS
from docdecoder.languages.registry import load_aligner, load_morphology

_SHORTEST_PART = 4  # letters
_LONGEST_WORD = 60
_JOINTS = ("", "s", "n", "en", "es")
_TAKES_S = ("ung", "heit", "keit", "ion", "schaft", "tät", "ling", "tum")
# The word list's compounds with these show how a word is joined on.
_COMMON_HEADS = "art form liste nummer plan system zeit zahl wert stelle daten recht teil raum"
# These make another word, not a compound: a Vermieter is no kind of Mieter. Without umlauts.
_PREFIXES = "auf aus bei durch ein ent gegen miss mit nach nicht uber unter ver vor wider zer"


def is_part_of(term: str, word: str) -> bool:
    """Both are in lower case."""
    before, found, _ = word.partition(term)
    is_derived = 0 < len(before) < 3 or before in _PREFIXES.split()
    return bool(found) and len(term) >= _SHORTEST_PART and not is_derived


def respelling(term: str, text: str) -> Replacement | None:
    """For a compound that the text joins otherwise: "Dokumentart" for "Dokumentenart"."""
    body, tail = term[:-_SHORTEST_PART], term[-_SHORTEST_PART:]
    letters = [regex.escape(one) for one in body if one not in "-ens"]
    pattern = r"(?i)\b" + "[-ens]{0,4}".join([*letters, regex.escape(tail)])
    found = regex.search(pattern, text) if len(letters) >= _SHORTEST_PART else None
    is_other = found and " " not in term and found[0].lower() != term.lower()
    return Replacement(found.start(), found.end(), term) if found and is_other else None


class Part(NamedTuple):
    """Characters of a compound."""

    start: int
    end: int
    affinity: float  # of the piece of the compound whose English is surest

    def put(
        self, term: str, number: Number, morphology: Morphology, target: Sentence, index: int
    ) -> Edit | None:
        word = target.words[index]
        if " " in term or term.islower():
            return None
        before, after = word.form[: self.start], word.form[self.end :]
        is_foreign = not morphology.knows(term) or not term[1:].islower()
        if before and not before.endswith("-"):
            before, term = (before + "-", term) if is_foreign else (before, term.lower())
        if not after:
            return morphology.replace_noun(
                as_noun(target, index), index, before + term, number=number
            )
        joint = None if is_foreign else _joint(term.lower(), morphology)
        if joint is None or after.startswith("-"):
            text = f"{before}{term}{joint or ''}-{capitalize(after.lstrip('-'))}"
        else:
            text = before + term + joint + after
        return (Replacement(word.start, word.end, text),)


def _joint(word: str, morphology: Morphology) -> str | None:
    """What follows a word inside a compound. None if only a hyphen is safe."""
    if word.endswith(_TAKES_S):
        return "s"
    counts = {
        joint: sum(morphology.knows(word + joint + head) for head in _COMMON_HEADS.split())
        for joint in _JOINTS
    }
    best = max(counts, key=counts.__getitem__)
    if counts[best]:
        return best
    return (
        "n"
        if word.endswith("e") and morphology.read_alone(capitalize(word)).gender == "Fem"
        else None
    )


def find_part(compound: str, english: Sequence[tuple[Word, bool]], language: str) -> Part | None:
    """`english` has the words that the compound translates, each with whether it is the term's."""
    own = [at for at, (_, is_own) in enumerate(english) if is_own]
    words = [word for word, _ in english]
    if len(compound) > _LONGEST_WORD or own != list(range(own[0], own[-1] + 1)):
        return None
    before, term, after = words[: own[0]], words[own[0] : own[-1] + 1], words[own[-1] + 1 :]
    spellings = tuple(word.lemma.lower() for word in words)
    cuts = range(1, len(compound) - 1)
    found = []
    for start, end in product(cuts if before else [0], cuts if after else [len(compound)]):
        pieces = (compound[:start], compound[start:end], compound[end:])
        sides = zip((before, term, after), pieces, strict=True)
        pairs = [(side, piece.strip("-")) for side, piece in sides if side]
        is_whole = start < end and "-" not in (compound[start], compound[end - 1])
        hyphens = (pieces[0][-1:] + pieces[2][:1]).count("-")
        is_plain = hyphens == len(pairs) - 1
        if is_whole and (
            is_plain or all(_is_made_of_words(one, spellings, language) for _, one in pairs)
        ):
            affinities = [_affinity(side, piece, language) for side, piece in pairs]
            rivals = (_affinity(term, piece, language) for _, piece in pairs)
            if all(map(le, rivals, affinities)):  # else the term has a piece that would stay
                found.append((hyphens, math.prod(affinities), Part(start, end, max(affinities))))
    return best if found and (best := max(found)[-1]).affinity >= ATTESTED else None


def _affinity(english: Sequence[Word], piece: str, language: str) -> float:
    target = Word(capitalize(piece), 0, len(piece), upos="NOUN")
    return float(load_aligner(language).affinities(english, [target]).max(initial=0))


@lru_cache(CACHED_WORDS)
def _is_made_of_words(text: str, english: tuple[str, ...], language: str) -> bool:
    if "-" in text:
        return all(_is_made_of_words(one, english, language) for one in text.split("-"))
    if text.isupper():
        return True
    word = text.lower()
    return any(
        _is_word(word[:cut], english, language)
        and (cut == len(word) or _is_made_of_words(word[cut:], english, language))
        for cut in range(len(word), _SHORTEST_PART - 1, -1)
    )


def _is_word(text: str, english: Sequence[str], language: str) -> bool:
    return any(one in english or load_morphology(language).knows(one) for one in _stems(text))


def _stems(text: str) -> Iterator[str]:
    """Without what joins it on. A verb's stem lacks its "en" there."""
    yield from (text.removesuffix(joint) for joint in _JOINTS)
    yield text + "en"
