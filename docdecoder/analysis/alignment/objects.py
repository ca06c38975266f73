"""Links for object pronouns, which word order and a lexical table both get wrong.

They move across their verb ("sold it", "l'a vendue"), and in French and Spanish they are spelt
like the articles. So they are found by way of the verb's translation.
"""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from docdecoder.analysis.syntax import Word
from docdecoder.analysis.words import table_form

ENGLISH_OBJECTS = ("it", "them", "him", "her")


class ObjectPronouns(NamedTuple):
    pronouns: Container[str]
    before: int  # how many words before the verb's translation one may stand
    after: int
    with_enclitic: str = "(?!)"  # a pattern for a verb that has one joined to it


def link_object_pronouns(
    links: NDArray[np.bool_],
    source: Sequence[Word],
    target: Sequence[Word],
    objects: ObjectPronouns,
) -> None:
    """Change `links` [source, target] for each English object that has no pronoun yet."""
    for row, word in enumerate(source):
        if word.form.lower() not in ENGLISH_OBJECTS or (verb := _verb_of(source, row)) is None:
            continue
        keys = [table_form(word.form) for word in target]
        if any(
            target[column].upos == "PRON" or keys[column] in objects.pronouns
            for column in np.flatnonzero(links[row]).tolist()
        ):
            continue
        verbs = np.flatnonzero(links[verb]).tolist()
        enclitics = [c for c in verbs if re.fullmatch(objects.with_enclitic, keys[c])]
        if enclitics:
            links[row] = False
            links[row, enclitics[0]] = True
            continue
        nearby = [
            (abs(column - place), column)
            for place in verbs
            for column in range(max(place - objects.before, 0), place + objects.after + 1)
            if column < len(target)
            and keys[column] in objects.pronouns
            and _is_free_pronoun(links, source, target, column, place)
        ]
        if nearby:
            column = min(nearby)[1]
            links[row] = links[:, column] = False
            links[row, column] = True


def _verb_of(words: Sequence[Word], index: int) -> int | None:
    """The verb whose object a pronoun is. Without a parse, the word before it is taken."""
    word = words[index]
    if word.deprel in ("obj", "iobj") and 0 <= word.head < len(words):
        return word.head
    if index == 0:
        return None
    # Parsers make "it" a subject in "I find it beautiful".
    heads_small_clause = word.head == index + 1 < len(words) and words[word.head].upos == "ADJ"
    if word.upos == "X" or (heads_small_clause and words[index - 1].upos == "VERB"):
        return index - 1
    return None


def _is_free_pronoun(
    links: NDArray[np.bool_], source: Sequence[Word], target: Sequence[Word], column: int, verb: int
) -> bool:
    owners = [source[row] for row in np.flatnonzero(links[:, column]).tolist()]
    if any(owner.upos == "PRON" or (owner.upos == "X" and column != verb - 1) for owner in owners):
        return False
    if target[column].upos == "PRON" or target[column].form.startswith("-"):
        return True
    # What a tagger calls an article is none if only auxiliaries part it from the verb.
    between = target[column + 1 : verb]
    return column < verb and all(word.upos in ("AUX", "ADV", "PRON", "X") for word in between)
