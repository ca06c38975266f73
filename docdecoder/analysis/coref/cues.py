"""Named features of where a candidate stands, seen from a pronoun."""

from bisect import bisect_right

from docdecoder.analysis.english.grammar import (
    ancestors,
    are_disjoint,
    is_clause,
    marker,
    subject_of,
)
from docdecoder.analysis.english.phrases import Phrase
from docdecoder.analysis.trees import Node

_BUCKETS = (0, 1, 2, 3, 4, 6, 9, 14, 22, 35)


def bucket(count: int) -> int:
    return _BUCKETS[bisect_right(_BUCKETS, count) - 1]


def clause_of(node: Node) -> Node:
    return next((word for word in ancestors(node) if is_clause(word)), node)


def position_cues(pronoun: Phrase, candidate: Phrase, rank: int) -> list[str]:
    """Where a candidate stands. `rank` counts the rivals that are nearer."""
    distance = pronoun.ref.sentence - candidate.ref.sentence
    ahead = candidate.ref > pronoun.ref
    place = f"ahead{min(-distance, 1)}" if ahead else f"back{min(distance, 2)}"
    kind, role, own_role = candidate.kind, candidate.role, pronoun.role
    depth = min(sum(map(is_clause, ancestors(candidate.node))), 3)
    cues = [
        f"distance {ahead} {bucket(abs(distance))}",
        f"rank {ahead} {bucket(rank)}",
        f"{place} {kind}",
        f"{place} {role}",
        f"{place} {kind} {role}",
        f"{place} {role} for {own_role}",
        f"depth {depth} {role == 'subject'} {distance == 0}",
        f"preposition {marker(candidate.node)}",
        f"{kind} {candidate.determiner}",
    ]
    verb, own_verb = candidate.node.head, pronoun.node.head
    if verb and own_verb and verb is not own_verb and verb.lemma == own_verb.lemma:
        cues.append(f"same governor {role == own_role}")
    if distance == 0:
        cues += _sentence_cues(pronoun, candidate, place)
    return cues


def _sentence_cues(pronoun: Phrase, candidate: Phrase, place: str) -> list[str]:
    node, own = candidate.node, pronoun.node
    if are_disjoint(own, node):
        return ["disjoint"]
    cues = [f"{place} words {bucket(abs(own.index - node.index))}"]
    clause = clause_of(own)
    if own.index < node.index:
        cues.append(f"ahead of {pronoun.role == 'subject'} in {clause.deprel}")
    if node is subject_of(clause):
        cues.append(f"own subject {pronoun.role} {pronoun.words[0].endswith(('self', 'selves'))}")
    elif node in ancestors(own):
        cues.append(f"inside it {pronoun.role}")
    elif clause_of(node) is clause:
        cues.append(f"own clause {place} {candidate.role} for {pronoun.role}")
    elif clause.head:
        upper = clause.head if is_clause(clause.head) else clause_of(clause.head)
        if node is subject_of(upper) or clause_of(node) is upper:
            role = "subject" if node is subject_of(upper) else candidate.role
            joint = marker(clause, "mark") or marker(clause, "cc")
            cues += [f"upper {role} {clause.deprel}", f"upper {role == 'subject'} {joint}"]
            if clause.deprel == "ccomp":
                cues.append(f"upper {role == 'subject'} of {upper.lemma}")
    return cues
