"""From the ClearNLP trees of spaCy's English parser to Universal Dependencies."""

from collections.abc import Sequence

from docdecoder.analysis.trees import NOMINAL, VERBAL, Node, bottom_up, flatten_coordination

_RENAMED = {
    "acomp": "xcomp",
    "agent": "obl",
    "attr": "xcomp",
    "auxpass": "aux:pass",
    "csubjpass": "csubj:pass",
    "dative": "iobj",
    "dobj": "obj",
    "intj": "discourse",
    "meta": "dep",
    "neg": "advmod",
    "npadvmod": "obl:unmarked",
    "nsubjpass": "nsubj:pass",
    "oprd": "xcomp",
    "poss": "nmod:poss",
    "preconj": "cc:preconj",
    "predet": "det:predet",
    "prep": "obl",  # stranded: "the house I live in"
    "prt": "compound:prt",
    "quantmod": "advmod",
    "relcl": "acl:relcl",
}
_PLACE_WORDS = frozenset(["here", "there", "where", "how", "back", "away", "home", "so"])
_WEATHER_VERBS = frozenset(["rain", "snow", "hail", "drizzle", "thunder", "sleet"])
_RAISING_VERBS = frozenset(["seem", "appear", "happen", "turn", "follow"])


def convert_english(nodes: Sequence[Node]) -> None:
    for node in nodes:
        if node.deprel == "nmod":  # in ClearNLP, a noun that stands before its head
            node.deprel = "compound"
    for node in bottom_up(nodes):
        _demote_preposition(node)
    for node in nodes:
        _split_small_clause(node)
        _mark_expletive(node)
    for node in bottom_up(nodes):
        if node.lemma == "be":
            _demote_copula(node)
    for node in nodes:
        if node.entity == "PERSON" and node.upos == "PROPN" and node.deprel != "compound":
            _flatten_name(node, nodes)
    flatten_coordination(nodes)
    for node in nodes:
        node.deprel = _relation(node)


def _demote_preposition(node: Node) -> None:
    complements = node.children("pobj", "pcomp")
    if not complements:
        return
    content = complements[-1]
    if content.deprel == "pcomp" and content.upos in ("ADP", "SCONJ") and not content.dependents:
        content.deprel = "fixed"
        return
    is_clause = content.deprel == "pcomp" and not content.children("case")
    modifies_noun = node.head is not None and node.head.upos in NOMINAL | {"DET"}
    if node.deprel == "agent" and not is_clause:
        node.deprel = "obl:agent"
    elif node.deprel in ("prep", "dative", "agent", "advmod"):
        clausal, nominal = ("acl", "nmod") if modifies_noun else ("advcl", "obl")
        node.deprel = clausal if is_clause else nominal
    for other in complements[:-1]:
        other.deprel = "dep"
    node.yield_to(content, "mark" if is_clause else "case")
    for fixed in content.children("fixed"):
        if fixed.index == node.index + 1:
            fixed.attach(node)


def _split_small_clause(node: Node) -> None:
    """In "made her happy" and "want her to go", "her" is the object of the first verb."""
    if node.deprel != "ccomp" or not node.head or node.children("mark"):
        return
    verbs = [node, *node.children("aux", "auxpass")]
    if any(verb.tag in ("VBD", "VBP", "VBZ", "MD") for verb in verbs):
        return
    subjects = node.children("nsubj", "nsubjpass")
    if subjects and node.head.index < subjects[0].index and not node.head.children("dobj"):
        subjects[0].attach(node.head, "dobj")
        node.deprel = "xcomp"


def _mark_expletive(node: Node) -> None:
    """The clear cases of an "it" that stands for nothing, or for a clause to come."""
    verb = node.head
    if node.form.lower() != "it" or node.deprel not in ("nsubj", "nsubjpass") or not verb:
        return
    clauses = [clause for clause in verb.children("ccomp", "xcomp") if clause.index > verb.index]
    has_full_clause = bool(clauses and clauses[0].children("nsubj", "nsubjpass"))
    if verb.lemma in _WEATHER_VERBS or (verb.lemma in _RAISING_VERBS and has_full_clause):
        node.deprel = "expl"
    elif clauses and verb.lemma == "be" and (adjectives := verb.children("acomp")):
        degree = {word.lemma for word in adjectives[0].children("advmod")} & {"too", "so", "enough"}
        # In "it is easy to use", the pronoun is the missing object.
        if not degree and (clauses[0].deprel == "ccomp" or clauses[0].children("dobj", "ccomp")):
            node.deprel, clauses[0].deprel = "expl", "csubj"


def _demote_copula(verb: Node) -> None:
    if any(word.form.lower() == "there" for word in verb.children("expl")):
        for subject in verb.children("attr"):
            subject.deprel = "nsubj"
        return
    predicates = verb.children("acomp") or verb.children("attr")
    if not predicates and not verb.children("ccomp", "xcomp"):
        predicates = [word for word in verb.children("advmod") if word.lemma in _PLACE_WORDS]
        predicates += [word for word in verb.children("obl") if word.index > verb.index]
    if not predicates:
        return
    if len(predicates) > 1 and predicates[0].deprel == "attr" and not verb.children("nsubj"):
        predicates.pop(0).deprel = "nsubj"
    verb.yield_to(predicates[0], "cop")
    verb.upos = "AUX"


def _flatten_name(last: Node, nodes: Sequence[Node]) -> None:
    """A name's first word is its head; titles and descriptions before it are `nmod:desc`."""
    start = last.index
    while start and nodes[start - 1].entity == "PERSON" and nodes[start - 1].deprel == "compound":
        start -= 1
    parts = nodes[start : last.index]
    if not all(part.head in nodes[start : last.index + 1] for part in parts):
        return
    for part in parts:
        part.attach(last, "flat")
        for modifier in part.children():
            modifier.attach(last)
    for description in last.children("compound"):
        description.deprel = "nmod:desc"
    if parts:
        last.yield_to(parts[0], "flat")


def _relation(node: Node) -> str:
    head = node.head
    if node.deprel == "aux" and node.tag == "TO":
        return "mark"
    if node.deprel == "npadvmod" and head and head.upos not in VERBAL and not head.children("cop"):
        return "nmod:unmarked" if head.upos in NOMINAL else "obl:unmarked"
    return _RENAMED.get(node.deprel, node.deprel)
