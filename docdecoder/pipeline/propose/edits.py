"""The smallest change of a translation that grants a wish."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from docdecoder.analysis.syntax import Sentence
from docdecoder.analysis.words import stem_of, table_form
from docdecoder.features.context import Wish
from docdecoder.languages.forms import Edit, Replacement
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.differences import chunks, differences
from docdecoder.pipeline.propose.spans import are_apart

_CONTENT = ("NOUN", "PROPN", "ADJ", "VERB", "ADV", "X")
_MOST_BORROWED_WORDS = 3
_SHORT_WORD = 5  # letters; articles and pronouns share no stem with their other forms


def edit_by_rule(wish: Wish, base: Candidate) -> Edit:
    anchor = base.anchor(wish.word.word)
    if wish.edit is None or anchor is None:
        return ()
    made = wish.edit(base.language.morphology, base.sentence, anchor) or ()
    edit = tuple(map(Replacement._make, made))
    return _with_deletions(edit, base, anchor, wish) if edit and wish.covers else edit


def borrowed_edit(base: Candidate, word: int, other: str) -> Edit:
    """The way to another hypothesis, if that only rewords one place and inflects the rest."""
    anchor = base.anchor(word)
    if anchor is None:
        return ()
    old, new = chunks(base.text), chunks(other)
    starts = list(accumulate(map(len, old), initial=0))
    edit = []
    for start, end, new_start, new_end in differences(base.text, other):
        own, theirs = old[start:end], new[new_start:new_end]
        is_the_place = starts[start] <= base.sentence.words[anchor].start < starts[end]
        is_small = max(len(own), len(theirs)) <= _MOST_BORROWED_WORDS
        inflects = len(own) == len(theirs) and all(map(_may_be_forms, own, theirs))
        if not (inflects or (is_the_place and is_small)):
            return ()
        stop = starts[start] + len("".join(own).rstrip())
        edit.append(Replacement(starts[start], stop, "".join(theirs).rstrip()))
    return tuple(edit)


def _may_be_forms(one: str, other: str) -> bool:
    keys = [table_form(chunk.strip(" .,;:!?")) for chunk in (one, other)]
    return max(map(len, keys)) <= _SHORT_WORD or stem_of(keys[0]) == stem_of(keys[1])


def merge_edits(edits: Iterable[Edit]) -> Edit:
    """Join edits. One that contradicts an earlier one is left out whole."""
    merged: set[Replacement] = set()
    for edit in edits:
        if are_apart(set(edit) - merged, tuple(merged)):
            merged.update(edit)
    return tuple(sorted(merged))


def _with_deletions(edit: Edit, base: Candidate, anchor: int, wish: Wish) -> Edit:
    """Also take out what translates only the covered words, with its prepositions and articles.

    There is no edit if a covered word's translation lies outside the phrase that is replaced.
    """
    sentence, words = base.sentence, base.sentence.words
    term = (*wish.covers, wish.word.word)
    needed = {t for s, t in base.links if s not in term} | {anchor}
    linked = {(s, t) for s, t in base.links if s in term and words[t].upos in _CONTENT}
    phrase = {anchor, *_modifiers(sentence, anchor)}
    placed = {s for s, t in linked if t in phrase} | {wish.word.word}
    if any(s not in placed and t not in needed for s, t in linked):
        return ()
    content = {t for _, t in linked} & phrase - needed
    gone = content.union(*(sentence.children(i, "case", "det") for i in content if i > anchor))
    own = [one for one in edit if one.start <= words[anchor].start < one.end]
    deletions = [
        Replacement(words[i - 1].end, words[i].end, "")
        if i > anchor
        else Replacement(words[i].start, words[i + 1].start, "")
        for i in gone - {anchor}
    ]
    deletions = [one for one in deletions if are_apart([one], own)]
    return tuple(sorted([*(one for one in edit if are_apart([one], deletions)), *deletions]))


def _modifiers(sentence: Sentence, head: int) -> Iterator[int]:
    for child in sentence.children(head, "amod", "nmod", "compound", "flat", "appos"):
        yield from (child, *_modifiers(sentence, child))
