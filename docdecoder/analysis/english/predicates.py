"""The adjectives and verbs that are said of a phrase, and may show its gender once translated."""

from collections.abc import Iterator

from docdecoder.analysis.english.grammar import SUBJECTS, described_by, subject_of
from docdecoder.analysis.english.lexicon import animacy, word_list
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import WordRef
from docdecoder.analysis.trees import Node


def find_predicates(text: Text) -> Iterator[tuple[Phrase, WordRef]]:
    for sentence, nodes in enumerate(text.trees):
        for node in nodes:
            phrase = text.phrase_of(holder_of(node))
            if phrase and not text.phrase_of(node) and not _is_one_of_several(phrase, node):
                yield phrase, WordRef(sentence, node.index)


def holder_of(node: Node) -> Node | None:
    if node.upos == "ADJ":
        return node.head if node.deprel == "acl" else described_by(node)
    if node.upos == "ADV" and node.children("cop"):  # "alone", "back"
        return subject_of(node)
    if node.upos == "VERB":
        subject = subject_of(node)
        # A translation may give a pronoun to any verb of a noun: "after leaving", "als er ging".
        is_noun = subject is not None and subject.upos != "PRON"
        return subject if is_noun or not is_active(node) or _shares_subject(node) else None
    # "singer-songwriter" is two nouns in translation.
    following = node.head and node.head.children("punct")
    is_paired = following and any(p.index == node.index + 1 and p.form in "-/" for p in following)
    is_role = node.deprel == "compound" and animacy(node.form.lower()) == "person"
    return node.head if is_role and is_paired else None


def is_active(word: Node) -> bool:
    """Whether it is a verb whose own translation shows no gender."""
    return word.upos == "VERB" and not _is_passive(word) and not _is_past_change(word)


def _is_passive(verb: Node) -> bool:
    if verb.children("aux:pass"):
        return True
    if (verb.feats.get("VerbForm"), verb.feats.get("Tense")) != ("Part", "Past"):
        return False
    if verb.deprel == "conj" and verb.head and not verb.children("aux"):
        return _is_passive(verb.head) or bool(verb.head.children("cop"))
    return not verb.children("aux", "obj")


def _is_past_change(verb: Node) -> bool:
    return (
        verb.lemma in word_list("verbs_of_change")
        and verb.feats.get("Tense") == "Past"
        and (not verb.children("obj"))
    )


def _shares_subject(verb: Node) -> bool:
    """In "After leaving, Lee taught", a translation may give either verb a pronoun."""
    return any(
        clause.deprel == "advcl"
        and not clause.children(*SUBJECTS)
        and clause.feats.get("VerbForm") != "Inf"
        for clause in (verb, *verb.children("advcl"))
    )


def _is_one_of_several(phrase: Phrase, predicate: Node) -> bool:
    """In "Kim and Alex were tired", the adjective belongs to neither alone."""
    is_coordinated = phrase.node.deprel in SUBJECTS and bool(phrase.node.children("conj"))
    return is_coordinated and predicate.head is not phrase.node
