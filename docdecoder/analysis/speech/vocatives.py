"""The words by which a listener is called, and those by which a letter is signed."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.syntax import WordRef
from docdecoder.analysis.trees import Node
from docdecoder.core.document import PersonGender

_MOST_WORDS = 5
_GO_ON = ("and", "or", "whose", "a", "an")  # with the phrase before the comma


class Address(NamedTuple):
    words: tuple[WordRef, ...]  # of the name, title or noun
    name: tuple[str, ...]  # in lower case; empty for "sir"
    gender: PersonGender | None
    evidence: WordRef | None
    is_greeting: bool = False


def find_vocative(text: Text, places: Sequence[WordRef]) -> Address | None:
    """The first one in a speaker's words."""
    for _, sentence in groupby(places, lambda place: place.sentence):
        parts = list(_parts(text, list(sentence)))
        for at, part in enumerate(parts):
            address = _address(text, part)
            if address and (address.is_greeting or _stands_apart(text, parts, at, address)):
                return address
    return None


def find_signature(text: Text, places: Sequence[WordRef]) -> Address | None:
    """In what follows a letter's closing words: "Your aunt, Jo" or "Jo Lee (Mrs)"."""
    parts = (_address(text, part, owner="your") for part in _parts(text, list(places)))
    found = [one for one in parts if one]
    return next((one for one in found if one.gender), found[0] if found else None)


def _parts(text: Text, places: list[WordRef]) -> Iterator[list[WordRef]]:
    """The stretches between marks of punctuation."""

    def is_mark(place: WordRef) -> bool:
        sentence = text.sentences[place.sentence]
        word, before = sentence.words[place.word], sentence.words[max(place.word - 1, 0)]
        if word.form == ".":
            return not lexicon.is_abbreviated_title(before.form.lower())
        around = sentence.text[word.start - 1 : word.start] + sentence.text[word.end : word.end + 1]
        is_hyphen = word.form == "-" and around.isalpha()  # "step-daughter" calls nobody
        return not (is_hyphen or any(map(str.isalnum, word.form)))

    for is_gap, run in groupby(places, is_mark):
        if not is_gap:
            yield [one for one in run if text.node(one).form not in (".", "-")]


def _address(text: Text, part: list[WordRef], owner: str = "my") -> Address | None:
    forms = [text.node(one).form.lower() for one in part]
    openers = lexicon.word_list("greetings") | lexicon.word_list("endearments") | {owner}
    start = next((at for at, form in enumerate(forms) if form not in openers), len(forms))
    words, is_greeting = part[start:], bool(lexicon.word_list("greetings") & set(forms[:start]))
    if not 0 < len(words) <= _MOST_WORDS or "my" in forms[start:]:
        return None
    name: list[str] = []
    gender = evidence = None
    for place, form in zip(words, forms[start:], strict=True):
        shown = None if name else lexicon.title_gender(form)
        if shown and form not in lexicon.word_list("exclamations"):
            gender, evidence = shown, place
        elif _is_name(text.node(place)):
            name.append(form)
        elif not lexicon.is_title(form) or (shown and not start):
            return None
        elif shown:
            gender, evidence = shown, place  # "my boy" is no exclamation
    return (
        Address(tuple(words), tuple(name), gender, evidence, is_greeting)
        if name or gender
        else None
    )


def _is_name(node: Node) -> bool:
    form = node.form.lower()
    if (
        not node.form[0].isupper()
        or lexicon.is_title(form)
        or form in lexicon.word_list("exclamations")
    ):
        return False
    is_tagged = node.upos == "PROPN" and node.entity in ("PERSON", "")
    return is_tagged or node.entity == "PERSON" or form in lexicon.word_list("given_names")


def _stands_apart(text: Text, parts: Sequence[list[WordRef]], at: int, address: Address) -> bool:
    """An apposition or an item of a list does not."""
    nodes = [[text.node(one) for one in part] for part in parts]
    if len(parts) == 1:
        return text.sentences[parts[0][0].sentence].text.rstrip("\"”’' ").endswith(("!", "?", ","))
    if at + 1 < len(parts):
        following = nodes[at + 1][0]
        is_predicate = following.feats.get("Person") == "3" and following.upos in ("VERB", "AUX")
        goes_on = following.form.lower() in _GO_ON or _is_name(following)
        goes_on |= following.head is not None and following.head.deprel == "acl:relcl"
        if goes_on or (is_predicate and text.node(address.words[-1]).deprel.startswith("nsubj")):
            return False
    if at and address.name:
        before = nodes[at - 1][-1]
        is_person = lexicon.animacy(before.form.lower()) == "person" or _is_name(before)
        has_you = any(node.form.lower() == "you" for node in nodes[at - 1])
        return not is_person or (has_you and not before.children("nmod:poss"))
    return True
