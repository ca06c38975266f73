"""From the TIGER trees of spaCy's German parser to Universal Dependencies."""

from collections.abc import Sequence

from docdecoder.analysis.trees import NOMINAL, VERBAL, Node, bottom_up, flatten_coordination

_ADPOSITIONS = ("APPR", "APPRART", "APPO")
_RENAMED = {
    "ac": "case",
    "adc": "compound",
    "ag": "nmod",
    "ams": "obl",
    "app": "appos",
    "avc": "fixed",
    "cd": "cc",
    "cj": "conj",
    "cp": "mark",
    "cvc": "obl",
    "da": "iobj",
    "dm": "discourse",
    "ep": "expl",
    "ju": "cc",
    "ng": "advmod",
    "nmc": "compound",
    "oa": "obj",
    "og": "obj",
    "par": "parataxis",
    "pd": "xcomp",
    "pg": "nmod",
    "ph": "expl",
    "pm": "mark",
    "pnc": "flat",
    "rc": "acl:relcl",
    "rs": "parataxis",
    "sbp": "obl:agent",
    "svp": "compound:prt",
    "uc": "flat",
    "vo": "vocative",
}


def convert_german(nodes: Sequence[Node]) -> None:
    for node in bottom_up(nodes):
        if node.tag in _ADPOSITIONS and (content := node.children("nk")):
            nouns = [word for word in content if word.upos in NOMINAL - {"NUM"}]
            node.yield_to(nouns[0] if nouns else content[-1], "case")
        elif node.deprel == "cd" and (conjuncts := node.children("cj")):
            node.deprel = "cj"
            node.yield_to(conjuncts[0], "cd")
        elif node.tag.startswith(("VA", "VM")):
            _demote_auxiliary(node)
        elif (parts := node.children("pnc")) and parts[0].index < node.index:
            node.yield_to(parts[0], "pnc")
    relations = [_relation(node) for node in nodes]
    for node, relation in zip(nodes, relations, strict=True):
        node.deprel = relation
    flatten_coordination(nodes)


def _demote_auxiliary(node: Node) -> None:
    verbs = [
        verb
        for verb in node.children("oc")
        if not verb.children("cp", "sb") and verb.feats.get("VerbForm") != "Fin"
    ]
    if verbs:
        verb = verbs[0]
        passive = (
            node.lemma == "werden"
            and verb.feats.get("VerbForm") == "Part"
            and not verb.children("aux", "aux:pass", "cop")
        )
        node.yield_to(verb, "aux:pass" if passive else "aux")
    elif node.lemma == "sein" and (predicates := node.children("pd")):
        node.yield_to(predicates[0], "cop")
        if predicates[0].tag == "ADJD":
            predicates[0].upos = "ADJ"


def _relation(node: Node) -> str:
    head = node.head
    if head is None:
        return "root"
    is_clause = node.upos in VERBAL or bool(node.children("cop"))
    modifies_noun = head.upos in NOMINAL
    match node.deprel:
        case "sb":
            subject = "csubj" if is_clause else "nsubj"
            return f"{subject}:pass" if head.children("aux:pass") else subject
        case "nk":
            return _noun_modifier(node)
        case "cm":
            return "mark" if head.upos in VERBAL else "case"
        case "oc" | "re":
            if modifies_noun and not head.children("cop"):
                return "acl"
            return "ccomp" if node.children("sb", "cp", "ep") else "xcomp"
        case "mo" | "mnr" | "op" | "cc":
            in_phrase = modifies_noun and (node.deprel == "mnr" or not head.children("cop"))
            if is_clause:
                return "acl" if in_phrase else "advcl"
            if node.upos in NOMINAL or node.children("case", "cm"):
                return "nmod" if in_phrase else "obl"
            return "advmod"
    return _RENAMED.get(node.deprel, node.deprel)


def _noun_modifier(node: Node) -> str:
    if node.upos == "DET" or node.tag in ("ART", "PDAT", "PIAT", "PWAT", "PRELAT", "PPOSAT"):
        return "det:poss" if node.tag == "PPOSAT" else "det"
    if node.upos == "NUM":
        return "nummod"
    return "appos" if node.upos in NOMINAL else "amod"
