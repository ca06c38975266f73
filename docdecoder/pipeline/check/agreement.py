"""Whether the new sentence agrees when it is parsed again."""

from collections.abc import Iterator
from typing import NamedTuple

from docdecoder.analysis.syntax import ROOT, Sentence
from docdecoder.languages.forms import Gender, Replacement
from docdecoder.pipeline.check.edited import Edited

_NOMINAL = ("NOUN", "PRON")


class Straggler(NamedTuple):
    """A word that the edit leaves as it was, though it may agree with one that changes gender."""

    word: int
    forms: tuple[Replacement, ...]  # in the other genders
    is_sure: bool  # it stands next to its noun, and both parses and its ending say so


def clashing_nouns(edited: Edited) -> Iterator[int]:
    """Those whose article fitted them and no longer does. An unknown noun's gender is a guess."""
    for index in _controllers(edited):
        new = edited.new_reading(index)
        if (
            new.clashes
            and edited.morphology.knows(new.form)
            and not edited.old_reading(index).clashes
        ):
            yield index


def stragglers(edited: Edited) -> Iterator[Straggler]:
    for head in _controllers(edited):
        old, new = edited.old_reading(head).gender, edited.new_reading(head).gender
        if old is None or new in (None, old) or _is_neutral(edited, head):
            continue
        before = _agreeing(edited.before.sentence, head)
        after = _agreeing(edited.after.sentence, edited.moved(head))
        for index, word in enumerate(edited.words):
            is_tied = index in before, edited.moved(index) in after
            if any(is_tied) and index not in edited.changed and _may_show(edited, index, old):
                forms = edited.morphology.other_genders(word.form)
                is_next = abs(index - head) == 1 and word.deprel == "amod"
                is_shown = edited.morphology.read_alone(word.form).gender == old
                if forms:
                    yield Straggler(
                        index,
                        tuple(Replacement(word.start, word.end, form) for form in forms),
                        all(is_tied) and is_next and is_shown and len(forms) == 1,
                    )


def _controllers(edited: Edited) -> list[int]:
    """The nouns and pronouns that change, or whose articles do."""
    if edited.trial.kind == "address":
        return []
    words = edited.words
    heads = {words[at].head for at in edited.changed if words[at].deprel == "det"} - {ROOT}
    # The last word of a term of several need not be its noun.
    phrases = {word for replacement, word in edited.changes if " " in replacement.text.strip()}
    found = sorted((edited.changed | heads) - phrases)
    return [at for at in found if edited.old_reading(at).upos in _NOMINAL]


def _is_neutral(edited: Edited, head: int) -> bool:
    """Its agreeing words have forms that the judge has hardly seen."""
    return edited.trial.kind in ("gender", "clash") and edited.new_reading(head).gender == "Neut"


def _agreeing(sentence: Sentence, head: int) -> set[int]:
    """A word's modifiers and predicates, and those joined to them."""
    word = sentence.words[head]
    found = set(sentence.children(head, "amod", "acl"))
    verbs = [word.head] if word.deprel.startswith("nsubj") and word.head != ROOT else []
    for verb in verbs:  # grows as it is read
        joined = sentence.children(verb, "conj", "xcomp", "advcl")
        verbs += [at for at in joined if not sentence.children(at, "nsubj", "nsubj:pass")]
    found |= set(verbs)
    return found.union(*(sentence.children(at, "conj") for at in found if at not in verbs))


def _may_show(edited: Edited, index: int, gender: Gender) -> bool:
    word = edited.words[index]
    if word.upos != "ADJ" and word.feats.get("VerbForm") != "Part":
        return False
    helpers = edited.before.sentence.children(index, "aux")
    is_perfect = bool(helpers) and edited.old_reading(index).gender is None
    return not is_perfect and edited.morphology.read_alone(word.form).allows(gender)
