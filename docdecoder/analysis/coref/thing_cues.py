"""Which it and they are resolved, their candidates, and the named features of each link."""

from collections import Counter

from docdecoder.analysis.coref.cues import bucket, clause_of, position_cues
from docdecoder.analysis.coref.windows import Question
from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.grammar import marker
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.trees import Node

ANAPHORS = ("it", "they", "them")
POSSESSIVE = "its"  # some languages show its owner's gender; none does for "their"
_LINKS_IN_A_CHAIN = (*ANAPHORS, POSSESSIVE, "itself", "their", "themselves")
_INSIDE_A_PREDICATE = ("xcomp", "advmod", "obl", "obl:unmarked", "nmod", "amod", "nummod")
SENTENCES_BACK = 4
_MOST_CANDIDATES = 30


def is_plural_pronoun(form: str) -> bool:
    return form.lower().startswith("the")


def is_link(phrase: Phrase) -> bool:
    """Whether a phrase is a pronoun that this module resolves."""
    node = phrase.node
    if phrase.kind != "pronoun" or phrase.words[0] not in _LINKS_IN_A_CHAIN:
        return False
    if phrase.words == ("it",) and node.deprel == "nsubj" and node.head:
        return not _is_ambient(node.head)
    return node.deprel != "expl"


def _is_ambient(predicate: Node) -> bool:
    """Whether it tells the weather or the time. The network knows that only of verbs."""
    if predicate.lemma in lexicon.word_list("ambient") and predicate.children("cop"):
        return True
    is_action = predicate.upos == "VERB" and predicate.lemma not in ("be", "get")
    if is_action or predicate.children("obj"):
        return False
    # Parsers make any of a predicate's words its head, so they are read as a bag.
    parts = [predicate]
    for part in parts:  # grows as it is read
        parts += part.children(*_INSIDE_A_PREDICATE)
    plain = {part.lemma for part in parts if not marker(part)}
    # "It is cold" and "it is 30 degrees" may be said of a thing, until "outside" is added.
    if plain & lexicon.word_list("temperatures"):
        return bool(plain & lexicon.word_list("surroundings"))
    numbers = [part for part in parts if part.upos == "NUM"]
    is_clock = plain & {"past", "am", "pm", "a.m.", "p.m."} or "past" in map(marker, numbers)
    return bool(numbers and is_clock)


def thing_question(text: Text, pronoun: Phrase) -> Question:
    before = text.phrases_before(pronoun.ref, SENTENCES_BACK)
    candidates = [phrase for phrase in before if _can_be_meant(phrase, pronoun)][:_MOST_CANDIDATES]
    repeats = Counter(phrase.words for phrase in candidates)
    kind = "they" if pronoun.plural else "it"
    rows = []
    rank = 0
    for phrase in candidates:
        shared = position_cues(pronoun, phrase, rank)
        own = _noun_cues(phrase, repeats[phrase.words]) + shared[:4]
        rows.append(shared + [f"{kind} {cue}" for cue in own])
        rank += phrase.plural == pronoun.plural
    emptiness = [
        *_emptiness_cues(pronoun),
        f"among {bucket(len(candidates))}",
        f"at {min(pronoun.ref.sentence, 3)}",
    ]
    return Question(pronoun, candidates, [*rows, [f"{kind} none {cue}" for cue in emptiness]])


def _can_be_meant(phrase: Phrase, pronoun: Phrase) -> bool:
    if phrase.kind == "pronoun":
        return is_link(phrase) and phrase.plural == pronoun.plural
    return pronoun.plural or not phrase.plural


def _noun_cues(phrase: Phrase, repeats: int) -> list[str]:
    node = phrase.node
    if phrase.kind == "pronoun":
        return [f"after {phrase.words[0]}", *(f"after {c}" for c in _emptiness_cues(phrase)[:4])]
    number = "plural" if phrase.plural else "singular"
    if node.children("conj"):
        number += " coordinated"
    elif phrase.words[0] in lexicon.word_list("groups"):
        number += " group"
    return [
        number,
        f"{phrase.plural} {phrase.kind} {phrase.animacy}",
        f"{phrase.plural} {phrase.determiner}",
        f"{phrase.plural} entity {node.entity}",
        f"relation {node.deprel}",
        f"repeated {bucket(repeats)}",
        f"modified {bool(node.children('nmod'))} {bool(node.children('acl', 'acl:relcl'))}",
        f"noun {phrase.words[-1]}",
    ]


def _emptiness_cues(pronoun: Phrase) -> list[str]:
    """Signs of an "it" that stands for a clause, a situation or nothing."""
    role = pronoun.role
    verb = pronoun.node.head if role != "possessor" and pronoun.node.head else None
    if verb is None:
        return ["", role]
    clauses = verb.children("ccomp", "xcomp", "csubj", "advcl", "acl:relcl")
    is_contracted = any(word.form[0] in "'’" for word in verb.children("cop", "aux"))
    later = [word for word in clauses if word.index > verb.index]
    sequel = f"{later[0].deprel} {marker(later[0], 'mark')}" if later else ""
    return [
        "",
        f"{role} {verb.upos} {verb.lemma in lexicon.word_list('evaluative')}",
        f"{role} {verb.lemma}",
        f"{role} {verb.upos} before {sequel}",
        f"{role} in {clause_of(pronoun.node).deprel}",
        f"{role} {verb.upos} {marker(verb, 'det')}",
        f"{role} {verb.deprel == 'root'} passive {pronoun.node.deprel == 'nsubj:pass'}",
        f"contracted {is_contracted}",
        *(f"{role} with {word.deprel}" for word in verb.children("obj", "compound:prt", "xcomp")),
    ]
