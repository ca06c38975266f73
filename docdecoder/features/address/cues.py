"""What an English sentence says of its listener."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from docdecoder.analysis.english.grammar import SUBJECTS, link, marker, subject_of
from docdecoder.analysis.english.lexicon import word_list
from docdecoder.analysis.syntax import Sentence
from docdecoder.analysis.trees import Node
from docdecoder.languages.address.wording import LINKED, Cue, English

_YOU = ("you", "u", "ya", "y'", "yourself", "yourselves")
_YOUR = ("your", "yours", "ur")
_OTHERS = ("he", "she", "they", "it", "him", "her", "them")
_OTHER_OWNERS = ("his", "her", "its", "their", "hers", "theirs")
_HE_OR_SHE = ("he", "she", "him", "her", "his", "hers")
_HELPERS = ("aux", "aux:pass", "cop")
_LOOSE = ("root", "conj", "parataxis", "ccomp", "advcl", "discourse", "dep")


class Source:
    def __init__(self, sentence: Sentence, tree: Sequence[Node] = ()) -> None:
        """`tree` is the sentence's, if the caller has it."""
        self._nodes = tree or link(sentence)
        self._forms = [node.form.lower() for node in self._nodes]
        self._cues: dict[Cue, set[int]] = defaultdict(set)
        for node in self._nodes:
            for cue, words in self._read(node):
                self._cues[cue].update(word.index for word in words)
        self._cues["other verb"] -= self._cues["verb"] | self._cues["command"]
        self.is_plural = any(map(self._is_plural, range(len(self._nodes))))

    @property
    def words(self) -> list[int]:
        """Those that speak to the listener."""
        own: tuple[Cue, ...] = ("subject", "command", "object", "owner")
        return sorted(set().union(*(self._cues[cue] for cue in own)))

    def english(self, links: np.ndarray) -> English:
        """`links` is [source word, target word]."""
        present = {cue: sorted(words) for cue, words in self._cues.items() if words}
        totals = {cue: links[words].sum(axis=0).tolist() for cue, words in present.items()}
        cues = [{cue: own[at] for cue, own in totals.items()} for at in range(links.shape[1])]
        lemmas = [self._nodes[own.argmax()].lemma if own.max() > LINKED else "" for own in links.T]
        return English(cues, frozenset(present), lemmas, self.is_plural)

    def is_general(self, word: int) -> bool:
        """Whether a "you" may well be anybody, as in "if you ask" and "you can see"."""
        node = self._nodes[word]
        if word in self._cues["command"] or self._forms[-1] == "?" or node.head is None:
            return False
        modals = {one.lemma for one in node.head.children("aux")} - {"do", "be", "have", "will"}
        joints = {marker(node.head, "mark"), *(one.lemma for one in node.head.children("advmod"))}
        return bool(modals or joints & {"if", "when", "once", "whenever", "unless", "never"})

    def _read(self, node: Node) -> Iterator[tuple[Cue, Sequence[Node]]]:
        form, head = self._forms[node.index], [node.head] if node.head else []
        is_subject = node.deprel in SUBJECTS
        if form in _YOU:
            is_lone = node.deprel in ("root", "conj", "appos")
            verb = head if node.deprel in ("obj", "iobj", "obl") and "sel" not in form else []
            yield ("subject", [node]) if is_subject or is_lone else ("object", [node, *verb])
            if node.index and self._nodes[node.index - 1].upos == "AUX":
                yield "asked", [node]
            if "sel" in form:
                yield "reflexive", [node, *head]
            elif node.deprel == "obj" and not any(one.children("iobj", "ccomp") for one in head):
                yield "direct object", [node, *head]
        elif form in _YOUR:
            yield "owner", [node, *(head if form != "yours" else [])]
        elif node.deprel == "nmod:poss" or form in ("hers", "theirs"):
            if form in _OTHER_OWNERS or node.upos != "PRON":
                yield "other owner", [node, *head]
        elif form in _OTHERS:
            yield ("other subject", [node]) if is_subject else ("other object", [node, *head])
        if node.deprel in (*SUBJECTS, "expl", "csubj") and form not in ("i", "we", *_YOU):
            yield "third subject", [node]
        if form in _HE_OR_SHE:
            yield "he or she", [node]
        if self._is_mistagged_command(node):
            yield "command", [node]
        elif node.upos in ("NOUN", "PROPN", "ADJ"):
            yield "noun", [node]
            yield "noun subject", [node] if is_subject else []
        if (node.upos in ("VERB", "AUX") and node.deprel not in _HELPERS) or node.children(
            "cop", "aux:pass"
        ):
            subject = subject_of(node)
            is_listeners = subject is not None and self._forms[subject.index] in _YOU
            if subject is None and node.deprel in _LOOSE and node.children("xcomp"):
                is_listeners = form in ("want", "have", "need", "got")  # "Want to come?"
            cue: Cue = (
                "command" if self._is_command(node) else "verb" if is_listeners else "other verb"
            )
            verbs = [node, *node.children(*_HELPERS)]
            yield cue, verbs
            if cue != "other verb" and any(v.lemma == "be" and v.deprel != "aux" for v in verbs):
                yield "copula", verbs
            tensed = (one for one in verbs if one.feats.get("VerbForm") == "Fin")
            if any(one.feats.get("Tense") == "Past" or one.lemma == "would" for one in tensed):
                yield "past", verbs

    def _is_mistagged_command(self, node: Node) -> bool:
        """Taggers see a noun in "Press the button", but no noun stands before an article."""
        before, form, after = ["", *self._forms, ""][node.index : node.index + 3]
        is_first = before in ("", ":", ".", '"', "“", ")", "-", "please")
        is_base = node.upos in ("NOUN", "PROPN") and form == node.lemma
        return is_first and is_base and after in ("the", "a", "an", "your")

    def _is_command(self, node: Node) -> bool:
        first = min([node, *node.children(*_HELPERS)], key=lambda word: word.index)
        is_base = self._forms[first.index] == first.lemma and first.feats.get("Tense") != "Past"
        if self._forms[first.index - 1] == "please" and self._forms[first.index] == first.lemma:
            return not node.children(*SUBJECTS)
        is_loose = node.deprel in _LOOSE or self._forms[first.index - 1] == ":"
        if not (is_base and is_loose) or node.children(*SUBJECTS, "mark", "expl", "csubj"):
            return False
        is_modal = first.upos == "AUX" and first.lemma not in ("be", "do", "have")
        if first.lemma in word_list("never_commands") or is_modal:
            return False
        if node.deprel == "conj" and node.head and subject_of(node):
            return self._forms[first.index - 1] in (",", "please", "so") or self._is_command(
                node.head
            )
        return True

    def _is_plural(self, index: int) -> bool:
        forms, several = self._forms, word_list("several_listeners")
        if forms[index] in ("yourselves", "y'all", "y'", "gentlemen"):
            return True
        if forms[index] != "you":
            return False
        is_counted = forms[max(index - 1, 0)] == "of" and forms[index - 2] in word_list(
            "some_listeners"
        )
        following = self._nodes[index + 1 : index + 2]
        is_joined = any(
            one.form.lower() in several
            and (one.upos == "NOUN" or one.head in (self._nodes[index], self._nodes[index].head))
            for one in following
        )
        return is_counted or is_joined
