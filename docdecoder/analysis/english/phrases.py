"""A document's noun phrases, with what each says by itself about its referent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.grammar import SUBJECTS, described_by, link, marker
from docdecoder.analysis.english.lexicon import Animacy
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.analysis.trees import Node
from docdecoder.core.document import PersonGender

AGED = "year-old"  # the word of a phrase that calls somebody by their age
_PLURAL_PRONOUNS = frozenset(["they", "them", "their", "theirs", "themselves"])
_NEUTER_PRONOUNS = frozenset(["it", "its", "itself"])
_HUMAN_PRONOUNS = lexicon.FIRST_PERSON | lexicon.SECOND_PERSON | set(lexicon.PRONOUN_GENDERS)
_PRONOUNS = _HUMAN_PRONOUNS | _PLURAL_PRONOUNS | _NEUTER_PRONOUNS
_INSIDE_A_PHRASE = ("compound", "flat", "fixed", "amod", "nummod", "goeswith")
_NEVER_PEOPLE = ("DATE", "TIME", "MONEY", "PERCENT", "QUANTITY", "LANGUAGE", "LAW", "EVENT")
_GIVING_A_NAME = ("call", "name", "rename", "nickname", "christen", "dub", "become")
_ROLES = {
    "nsubj": "subject",
    "nsubj:pass": "subject",
    "obj": "object",
    "iobj": "object",
    "obl": "oblique",
    "obl:agent": "oblique",
    "nmod": "modifier",
    "nmod:poss": "possessor",
}


@dataclass(eq=False)
class Phrase:
    ref: WordRef
    node: Node
    kind: Literal["name", "noun", "pronoun"]
    words: tuple[str, ...]  # in lower case: the name without titles, or the one head word
    animacy: Animacy
    plural: bool = False
    gender: PersonGender | None = None
    evidence: WordRef | None = None  # the word that shows the gender
    spelled: str = ""  # a name as it is written
    describes: "Phrase | None" = None  # the phrase of which this is a predicate or an apposition

    @property
    def role(self) -> str:
        if self.describes:
            return "description"
        return _ROLES.get(self.node.deprel, "conjunct" if self.node.deprel == "conj" else "other")

    @property
    def determiner(self) -> str:
        """One of the, this, a, possessed, other and none."""
        if self.node.children("nmod:poss"):
            return "possessed"
        words = [word.form.lower() for word in self.node.children("det")]
        if not words:
            return "none"
        if words[-1] in ("this", "that", "these", "those"):
            return "this"
        return {"the": "the", "a": "a", "an": "a"}.get(words[-1], "other")

    @property
    def is_he_or_she(self) -> bool:
        return self.kind == "pronoun" and self.gender is not None


class Text:
    """A document's trees and noun phrases, both by sentence."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.trees = [link(sentence) for sentence in sentences]
        names = {node.form for nodes in self.trees for node in nodes if node.entity == "PERSON"}
        self.phrases = [list(_find_phrases(s, nodes, names)) for s, nodes in enumerate(self.trees)]
        self._by_node = {phrase.node: phrase for phrase in self}
        for phrase in self:
            self._attach_description(phrase)

    def __iter__(self) -> Iterator[Phrase]:
        return (phrase for phrases in self.phrases for phrase in phrases)

    def phrase_of(self, node: Node | None) -> Phrase | None:
        return self._by_node.get(node) if node else None

    def node(self, ref: WordRef) -> Node:
        return self.trees[ref.sentence][ref.word]

    def phrase_at(self, ref: WordRef) -> Phrase | None:
        return self.phrase_of(self.node(ref))

    def phrases_before(self, ref: WordRef, sentences_back: int) -> Iterator[Phrase]:
        """Nearest first."""
        first = max(ref.sentence - sentences_back, 0)
        for phrases in reversed(self.phrases[first : ref.sentence + 1]):
            yield from (phrase for phrase in reversed(phrases) if phrase.ref < ref)

    def _attach_description(self, phrase: Phrase) -> None:
        other = self.phrase_of(described_by(phrase.node))
        if phrase.kind == "pronoun" or not other or other.plural != phrase.plural:
            return
        node = phrase.node
        if phrase.kind == "name" and (
            other.kind == "name" or marker(node) or node.deprel == "conj"
        ):
            return  # a list, a town and its country, or an actor's part
        verb = node.head.lemma if node.head else ""
        is_complement = node.deprel in ("xcomp", "advcl") and not node.children("cop")
        if phrase.kind == "name" and is_complement and verb not in _GIVING_A_NAME:
            return  # an object that was taken for a verb form: "asked Fleming"
        is_predicate = node.children("cop") or (node.deprel == "xcomp" or marker(node) == "as")
        is_person = other.animacy == "person" or (other.kind == "name" and node.deprel == "conj")
        if phrase.animacy == "thing" and is_person and not is_predicate:
            return
        if other.node.deprel in SUBJECTS and other.node.children("conj"):
            return
        phrase.describes = other


def _find_phrases(sentence: int, nodes: Sequence[Node], names: set[str]) -> Iterator[Phrase]:
    """`names` are the words that the tagger took for a person's name anywhere in the text."""
    for node in nodes:
        ref, form = WordRef(sentence, node.index), node.form.lower()
        if form in _PRONOUNS:
            if node.upos in ("PRON", "DET") and node.form != "IT" and not _is_generic(node, nodes):
                gender = lexicon.PRONOUN_GENDERS.get(form)
                animacy: Animacy = "thing" if form in _NEUTER_PRONOUNS else "person"
                plural = form in _PLURAL_PRONOUNS
                yield Phrase(ref, node, "pronoun", (form,), animacy, plural, gender, gender and ref)
        elif node.deprel in _INSIDE_A_PHRASE or _is_lone_title(node):
            continue
        elif node.deprel == "nmod" and nodes[node.index - 1].form == "-":
            continue  # "editor-in-chief"
        elif _is_age(node, nodes):
            yield Phrase(ref, node, "noun", (AGED,), "person")
        elif _is_name(node, names):
            yield _name(ref, node, nodes)
        elif node.upos in ("NOUN", "PROPN") or _is_mistagged_person(node):
            yield _noun(ref, node)


def _is_generic(pronoun: Node, nodes: Sequence[Node]) -> bool:
    """Either half of "he or she" and "his/her"."""
    gender = lexicon.PRONOUN_GENDERS.get(pronoun.form.lower())
    return gender is not None and any(
        nodes[pronoun.index + step].form in ("or", "/")
        and lexicon.PRONOUN_GENDERS.get(nodes[pronoun.index + 2 * step].form.lower())
        not in (None, gender)
        for step in (-1, 1)
        if 0 <= pronoun.index + 2 * step < len(nodes)
    )


def _is_age(node: Node, nodes: Sequence[Node]) -> bool:
    """The last word of "the 52-year-old", which is tagged as an adjective."""
    before = [word for word in nodes[max(node.index - 4, 0) : node.index] if word.form != "-"]
    has_article = any(word.children("det", "nmod:poss") for word in (node, *before[-1:]))
    return node.form.lower() == "old" and has_article and [w.lemma for w in before[-1:]] == ["year"]


def _is_lone_title(node: Node) -> bool:
    return lexicon.is_abbreviated_title(node.form.lower()) and not node.children("flat")


def _is_mistagged_person(node: Node) -> bool:
    """Taggers take "the guard" for a verb now and then, and "someone" is a pronoun to them."""
    return lexicon.animacy(node.form.lower()) == "person" and (
        node.upos == "PRON" or bool(node.children("det"))
    )


def _is_name(node: Node, names: set[str]) -> bool:
    if not node.form[0].isupper() or node.deprel == "nmod:desc":
        return False
    is_common = lexicon.animacy(node.form.lower()) == "person"
    if node.children("det", "nmod:poss") and is_common and not node.children("flat"):
        return False
    if node.entity == "PERSON":
        return True
    if any(lexicon.is_title(word.form.lower()) for word in node.children("compound", "nmod:desc")):
        return node.upos == "PROPN" and not lexicon.noun_gender(node.form.lower())
    if is_common:  # "Baker was elected", but not "was elected President"
        is_bare = node.deprel in SUBJECTS and not node.dependents
        return is_bare and not lexicon.noun_gender(node.form.lower())
    if node.upos == "PROPN" or node.children("det", "nmod:poss", "amod"):
        return node.upos == "PROPN"
    # At the start of a sentence, taggers take many a rare name for a common word.
    is_argument = node.upos != "PRON" and node.deprel in (*SUBJECTS, "nmod:poss")
    is_known = node.form in names or node.entity in ("ORG", "GPE")
    return is_argument and (is_known or _has_role(node))


def _has_role(node: Node) -> bool:
    """Whether the noun for a person is said of a word."""
    near = [*node.dependents, node.head, *node.head.dependents] if node.head else []
    return any(
        lexicon.animacy(other.form.lower()) == "person" and described_by(other) is node
        for other in near
    )


def _name(ref: WordRef, node: Node, nodes: Sequence[Node]) -> Phrase:
    parts = [node, *node.children("flat", "compound", "nmod:desc")]
    parts += [word for part in parts[1:] for word in part.children("compound", "flat")]
    parts.sort(key=lambda part: part.index)
    # All that comes before a title belongs to it: "House Minority Leader", "TV host".
    cut = max((at + 1 for at in range(len(parts) - 1) if _is_title(parts, at)), default=0)
    titles = [part for part in parts[:cut] if part.form[0].isupper()]
    parts = [part for part in parts[cut:] if part.form[0].isupper()] or [node]
    parts = [part for part in parts if part.form.lower() not in ("the", "dear")] or parts
    first = parts[0].index
    first -= first > 0 and nodes[first - 1].form == "."  # the tokenizer knows only English titles
    if first and lexicon.is_abbreviated_title(nodes[first - 1].form.lower()):
        titles.append(nodes[first - 1])
    spelled = "".join(
        ("-" if nodes[part.index - 1].form == "-" else " ") + part.form for part in parts
    )[1:]
    words = tuple(spelled.lower().split())
    has_article = bool(node.children("det"))
    is_titled = any(lexicon.is_title(title.form.lower()) for title in titles)
    animacy: Animacy = "likely"  # taggers call many a surname a firm or a town
    if node.entity != "PERSON" and spelled.isupper() and len(spelled) > 2 and not is_titled:
        animacy = "thing"
    elif node.entity == "PERSON" or (is_titled and not has_article):
        animacy = "person"
    elif has_article or node.entity in _NEVER_PEOPLE:
        animacy = "thing"
    elif not node.entity or (node.entity == "ORG" and len(words) == 2):
        animacy = "person" if words[0] in lexicon.word_list("given_names") else animacy
    is_group = words[-1].endswith("s") and lexicon.animacy(words[-1][:-1]) == "person"
    plural = animacy != "person" and (
        is_group or (has_article and node.feats.get("Number") == "Plur")
    )
    phrase = Phrase(ref, node, "name", words, animacy, plural, spelled=spelled)
    for title in titles if animacy == "person" else ():
        if gender := lexicon.title_gender(title.form.lower()):
            phrase.gender, phrase.evidence = gender, WordRef(ref.sentence, title.index)
    return phrase


def _is_title(parts: Sequence[Node], place: int) -> bool:
    part, word = parts[place], parts[place].form.lower()
    if part.entity == "PERSON":  # "Martin Luther King Jr" has none
        earlier = (other.form.lower() for other in parts[:place] if other.entity == "PERSON")
        is_first = all(map(lexicon.is_title, earlier))
        return is_first and (lexicon.is_title(word) or part.deprel == "nmod:desc")
    if lexicon.is_title(word):
        return place == 0 or parts[-1].entity != "ORG"
    if part.deprel == "nmod:desc":
        return part.upos != "PROPN" or lexicon.animacy(word) != "thing"
    return lexicon.animacy(word) == "person" and parts[place + 1].entity == "PERSON"


def _noun(ref: WordRef, node: Node) -> Phrase:
    plural = node.feats.get("Number") == "Plur"
    word = node.lemma if plural else node.form.lower()
    phrase = Phrase(ref, node, "noun", (word,), lexicon.animacy(word), plural)
    if not plural and phrase.animacy == "person":
        modifiers = node.children("amod", "compound")
        marks = [one for one in modifiers if one.lemma in ("female", "male", "woman", "lady")]
        for part in (node, *marks):
            if gender := lexicon.noun_gender(part.form.lower()):
                phrase.gender, phrase.evidence = gender, WordRef(ref.sentence, part.index)
    return phrase
