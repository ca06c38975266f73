"""Who a predicate is said of, and which words cannot name the same one."""

from collections.abc import Iterator
from itertools import takewhile

from docdecoder.analysis.english.lexicon import animacy, word_list
from docdecoder.analysis.syntax import ROOT, Sentence
from docdecoder.analysis.trees import Node

SUBJECTS = ("nsubj", "nsubj:pass")
RELATIVE_PRONOUNS = ("who", "that", "which")

_OFFICES = frozenset(["job", "office", "position", "post", "rank", "role", "title"])
_VERBS_OF_APPOINTMENT = frozenset(["appoint", "elect", "make", "name", "ordain", "vote"])
_VERBS_OF_PROMOTION = frozenset(["promote", "rise", "elevate", "demote"])
_SUBJECT_CONTROL = frozenset(["promise", "prove", "become"])
_PLACES = frozenset(["behind", "around", "beside", "near", "before", "above", "below"])
_BESIDE = frozenset(["like", "unlike", "with", "without", "alongside", "after", "under", "besides"])


def link(sentence: Sentence) -> list[Node]:
    """A sentence's words with their heads and dependents to hand."""
    nodes = [
        Node(index, w.form, w.lemma.lower(), w.upos, "", w.feats, w.deprel, w.entity)
        for index, w in enumerate(sentence.words)
    ]
    for node, word in zip(nodes, sentence.words, strict=True):
        if word.head != ROOT:
            node.attach(nodes[word.head])
    for node in nodes:
        # Parsers tend to join a verb to the nearest one. A tensed verb only joins a tensed one.
        while node.deprel == "conj" and _is_tensed(node) and node.head and node.head.head:
            if node.head.upos != "VERB" or _is_tensed(node.head):
                break
            node.attach(node.head.head)
    for node in nodes:
        is_tensed = _is_tensed(node) or node.feats.get("Tense") == "Past"
        if node.deprel == "conj" and is_tensed and not node.children("cc", *SUBJECTS):
            _recover_subject(node, nodes)
    return nodes


def _recover_subject(verb: Node, nodes: list[Node]) -> None:
    """In "he was a cook and his aunt was a judge", parsers join the aunt to the cook."""
    start = min(word.index for word in (verb, *verb.children("aux", "aux:pass", "cop")))
    before = next((word for word in reversed(nodes[:start]) if word.upos != "PUNCT"), None)
    while before and before.deprel in ("appos", "flat"):
        before = before.head
    if before and before.deprel == "conj" and before.upos in ("NOUN", "PROPN", "PRON"):
        joints = before.children("cc")
        if joints and before.index < start and before not in ancestors(verb):
            joints[0].attach(verb)
            before.attach(verb, "nsubj")


def _is_tensed(verb: Node) -> bool:
    verbs = (verb, *verb.children("aux", "aux:pass", "cop"))
    return any(word.feats.get("VerbForm") == "Fin" for word in verbs)


def ancestors(node: Node) -> Iterator[Node]:
    while node.head:
        node = node.head
        yield node


def marker(node: Node, deprel: str = "case") -> str:
    """The first preposition, or conjunction, that introduces a phrase."""
    words = node.children(deprel)
    return words[0].form.lower() if words else ""


def is_clause(node: Node) -> bool:
    return node.upos in ("VERB", "AUX") or bool(node.children("cop", *SUBJECTS))


def subject_of(predicate: Node) -> Node | None:
    """A predicate's subject, be it its own or one that it shares or is controlled by."""
    for node in (predicate, *ancestors(predicate)):
        if subjects := node.children(*SUBJECTS):
            subject = subjects[-1]
            is_relative = subject.form.lower() in RELATIVE_PRONOUNS and node.deprel == "acl:relcl"
            return node.head if is_relative else subject
        if node.head is None or node.children("expl", "csubj"):
            return None
        if node.deprel == "acl":
            return _owner(node.head) if node.children("mark") else node.head
        follows_object = any(word.index == node.index - 1 for word in node.head.children("obj"))
        is_naming = marker(node, "mark") == "as" and node.head.lemma in word_list("naming_verbs")
        is_of_object = node.deprel == "advcl" and (
            is_naming or (node.upos == "ADJ" and follows_object)
        )
        if (node.deprel == "xcomp" or is_of_object) and node.head.lemma not in _SUBJECT_CONTROL:
            if objects := node.head.children("obj", "iobj"):
                return objects[0]
        elif node.deprel not in ("conj", "advcl", "xcomp"):
            return None
    return None


def described_by(node: Node) -> Node | None:
    """The word for the one whom a noun or adjective describes, as predicate or apposition."""
    head, preposition = node.head, marker(node)
    if preposition in ("although", "though", "while") and head and node.index < head.index:
        return subject_of(head)  # "Although a good cook, Lee ..."
    if preposition and preposition != "'s":
        if preposition == "as" and node.children("cop"):  # "her first job was as a clerk"
            return next(filter(None, map(_owner, node.children(*SUBJECTS))), None)
        return _holder_of_role(node, preposition) if head else None
    if node.children("cop", *SUBJECTS):
        return subject_of(node)
    if head is None:
        return None
    if node.deprel in ("appos", "nmod:desc"):
        is_apart = any(word.lemma == "whose" for word in node.dependents) or _is_listed(node, head)
        return None if is_apart else head
    if _opens_as_apposition(node, head):
        return head.children(*SUBJECTS)[-1]
    if node.deprel == "conj" and not node.children(*SUBJECTS):
        if head.deprel == "appos" and _is_companion(node, head):
            return None
        if _is_role(node) and not node.children("det", "nmod:poss") and not _is_role(head):
            # "the author of a book on ships and editor of another"
            head = next(filter(_is_role, takewhile(_is_noun, ancestors(node))), head)
        return (
            subject_of(head) if head.upos == "VERB" and node.upos == "ADJ" else described_by(head)
        )
    is_appointed = node.deprel == "obj" and head.lemma in _VERBS_OF_APPOINTMENT
    if node.deprel in ("xcomp", "advcl") or (is_appointed and head.children("aux:pass")):
        subject = subject_of(head if is_appointed else node)
        if (
            subject
            and _is_role(node)
            and not _may_be_person(subject)
            and _may_join_outer_clause(head)
        ):
            return subject_of(list(ancestors(head))[1])  # "saw that war was near and became a spy"
        return subject
    return None


def _is_listed(node: Node, head: Node) -> bool:
    """Parsers take "the cook, his wife and a guest" for an apposition."""
    if (node.upos, head.upos, node.deprel) != ("NOUN", "NOUN", "appos") or head.entity == "PERSON":
        return False
    is_third = head.deprel == "appos" and head.head is not None and head.head.upos == "NOUN"
    owners = (word.upos for word in node.children("nmod:poss"))
    return is_third or "PRON" in owners or len(head.children("appos")) > 1


def _is_companion(node: Node, apposed: Node) -> bool:
    """In "the mayor, Lee, and a guard" and "Lee, the mayor, and his wife", two are named."""
    is_owned = bool(node.children("nmod:poss")) and not apposed.children("nmod:poss")
    return is_owned or apposed.entity == "PERSON"


def _is_noun(node: Node) -> bool:
    return node.upos in ("NOUN", "PROPN")


def _is_role(node: Node) -> bool:
    is_single = node.feats.get("Number") != "Plur"
    return is_single and node.entity != "PERSON" and animacy(node.form.lower()) == "person"


def _opens_as_apposition(node: Node, head: Node) -> bool:
    """In "A gifted cook, Lee left early"."""
    opens = any(word.index == 0 and word.lemma in ("a", "an") for word in node.children("det"))
    return opens and any(subject.index > node.index for subject in head.children(*SUBJECTS))


def _holder_of_role(node: Node, preposition: str) -> Node | None:
    """In "worked as a cook", "her job as a cook" and "held the post of cook"."""
    head = node.head
    assert head
    if node.deprel == "conj" and head.upos != "VERB":
        return described_by(head) if marker(head) == preposition else None
    if preposition == "to" and head.lemma in _VERBS_OF_PROMOTION and not node.children("det"):
        return next(iter(head.children("obj")), None) or subject_of(head)
    if preposition == "of" and head.lemma in _OFFICES and not node.children("det"):
        return _owner(head)
    if preposition != "as" or is_comparison(node, head):
        return None
    if head.upos in ("NOUN", "PROPN", "PRON") and not head.children("cop"):
        is_person = head.entity == "PERSON" or head.form.lower().endswith("self")
        return head if is_person else _owner(head)
    objects = [word for word in head.children("obj") if _may_be_person(word)]
    is_owned = any(word.lemma in ("his", "her", "their") for word in node.children("nmod:poss"))
    if objects and (is_owned or head.lemma in word_list("naming_verbs")):
        return objects[0]
    subject = _nearest_subject(head)
    if subject and _may_be_person(subject):
        return subject
    # In "it came from Lee's pay as a cook", parsers hang the role on the verb.
    earlier = [word for word in head.children("obj", "obl") if word.index < node.index]
    if subject and node.index < subject.index:  # "As a cook, her methods were odd"
        earlier.append(subject)
    return next((owner for word in earlier for owner in word.children("nmod:poss")), None)


def _may_be_person(node: Node) -> bool:
    if node.upos == "NOUN" and not node.form[0].isupper():
        return animacy(node.lemma) != "thing"
    return node.form.lower() not in ("it", "this", "that")


def _nearest_subject(node: Node) -> Node | None:
    clauses = filter(is_clause, (node, *ancestors(node)))
    return next(filter(None, map(subject_of, clauses)), None)


def is_comparison(node: Node, head: Node) -> bool:
    modifiers = [head, *head.children("advmod", "amod"), *node.children("amod", "advmod")]
    if head.upos == "VERB":  # "such as working as a cook"
        modifiers = [word for word in modifiers if word.lemma != "such" or word.index > head.index]
    modifiers += [word for case in node.children("case") for word in case.dependents]
    return any(word.form.lower() in ("as", "so", "such", "same", "well") for word in modifiers)


def _owner(noun: Node) -> Node | None:
    if possessors := noun.children("nmod:poss"):
        clause = noun.head
        is_relative = possessors[0].lemma == "whose" and clause and clause.deprel == "acl:relcl"
        return clause.head if clause and is_relative else possessors[0]
    return None if noun.deprel in SUBJECTS or not noun.head else _nearest_subject(noun.head)


def _may_join_outer_clause(verb: Node) -> bool:
    """In "Kim saw that Jo was ill and helped her", either may be the one who helped."""
    is_in_complement = verb.head is not None and verb.head.deprel == "ccomp"
    return verb.deprel == "conj" and is_in_complement and not verb.children(*SUBJECTS)


def are_disjoint(pronoun: Node, other: Node) -> bool:
    """Whether the grammar forbids a plain pronoun to stand for a word of its own sentence.

    In "Kim thanked her" and in "she thanked Kim" there are two people.
    """
    verb = pronoun.head
    if verb is None or pronoun.form.lower().endswith(("self", "selves")):
        return False
    if pronoun.deprel == "nmod:poss":
        return other is verb
    if pronoun.deprel in ("obj", "iobj", "obl", "obl:agent"):
        is_carried = marker(pronoun) in ("with", "on") and verb.children("obj")  # "had it with her"
        is_place = marker(pronoun) in _PLACES or is_carried
        if other is subject_of(verb):
            return not is_place and not _may_join_outer_clause(verb)
        return other.head is verb and other.deprel in ("obj", "iobj")
    if pronoun.deprel in SUBJECTS and other.index > pronoun.index and other.upos != "PRON":
        path = [other, *ancestors(other)]
        return verb in path and not any(
            step.deprel in ("conj", "parataxis") and step.children(*SUBJECTS)
            for step in path[: path.index(verb)]
        )
    if pronoun.deprel in SUBJECTS and other.head is verb and other.deprel == "obl":
        return marker(other) in _BESIDE  # "Like Kim, she was late"
    return pronoun.deprel == "conj" and other is verb
