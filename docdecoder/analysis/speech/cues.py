"""The named cues of the speaker network. None says which gender a word shows."""

from bisect import bisect
from collections.abc import Iterator

from docdecoder.analysis.english.grammar import marker
from docdecoder.analysis.english.lexicon import PRONOUN_GENDERS, is_title, word_list
from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.speech.mentions import LABELS, TalkMention
from docdecoder.analysis.speech.quotations import is_speech_verb
from docdecoder.analysis.speech.turns import Turn
from docdecoder.analysis.trees import Node

_BOUNDS = 1, 2, 3, 5, 8, 14, 25, 50, 100
_TELLING = frozenset(["you", "your", "i", "my", "we", "?", "!", "please"])


def magnitude(count: int) -> int:
    return bisect(_BOUNDS, count)


def turn_cues(text: Text, turn: Turn) -> list[str]:
    nodes = [text.node(place) for place in turn.words]
    words = [node for node in nodes if node.form.isalpha()]
    forms = {node.form.lower() for node in nodes}
    cues = [turn.kind, f"length {magnitude(len(words))}", *sorted(_TELLING & forms)]
    cues += [f"opens {_word(node)}" for node in words[:1]]
    cues += [f"ends {node.form}" for node in nodes[-1:] if node.upos == "PUNCT"]
    cues += ["he or she"] * bool(forms & PRONOUN_GENDERS.keys())
    cues += ["lower case"] * nodes[0].form.islower() + ["goes on"] * turn.goes_on
    cues += ["answer"] * any(one.form.lower() in word_list("answers") for one in words[:1])
    if tag := turn.attribution:
        verb = text.node(tag.verb)
        cues += ["tag after" if tag.verb > turn.words[0] else "tag before", f"tag {_word(verb)}"]
        cues += ["tag replies"] * (verb.lemma in word_list("reply_verbs"))
    if turn.frame:
        narration = [one for one in turn.frame.words if text.node(one).upos != "PUNCT"]
        before = bisect(narration, turn.words[0])
        cues += [f"narration {magnitude(before) // 2}, {magnitude(len(narration) - before) // 2}"]
    return cues


def gap_cues(before: Turn, turn: Turn, words_between: int) -> list[str]:
    cues = [
        f"paragraphs on {min(turn.segment - before.segment, 4)}",
        f"sentences on {magnitude(turn.words[0].sentence - before.words[-1].sentence)}",
        f"words on {magnitude(words_between)}",
    ]
    cues += ["same tag"] * (turn.attribution is not None and turn.attribution == before.attribution)
    return cues + ["pause"] * (turn.scene != before.scene)


def mention_cues(text: Text, mention: TalkMention) -> Iterator[str]:
    kind, nodes, at = mention.kind, text.trees[mention.word.sentence], mention.word.word
    yield kind
    if kind in LABELS:
        return
    yield f"{kind}, gendered {mention.gender is not None}, party {mention.party is not None}"
    phrase = mention.phrase
    parts = [nodes[at], *nodes[at].children("flat", "compound", "nmod:desc", "amod", "nmod:poss")]
    first, last = min(one.index for one in parts), max(one.index for one in parts)
    before = _word(nodes[first - 1]) if first else "start"
    after = _word(nodes[last + 1]) if last + 1 < len(nodes) else "end"
    yield from (f"{kind} after {before}", f"{kind} before {after}")
    if kind != "narrated":
        is_set_off = all(one in ("start", "end") or not one.isalpha() for one in (before, after))
        yield f"{kind}, set off {is_set_off}, you {any(one.lemma == 'you' for one in nodes)}"
    if phrase is None:
        return
    yield f"{kind} {'I' if phrase.node.lemma == 'I' else phrase.kind}"
    yield from (f"{kind} {phrase.role}", f"animacy {phrase.animacy}")
    yield f"{kind} {phrase.kind} with {phrase.determiner}"
    if kind == "narrated" and (head := phrase.node.head):
        link = marker(phrase.node) or phrase.role
        yield from (f"link {link}", f"{phrase.role} of {_word(head)}")
        yield f"{phrase.role} in {head.deprel}"
        if is_speech_verb(head.lemma, head.form):
            yield f"{link} of a speech verb"


def _word(node: Node) -> str:
    """Names and words for people are told only by their class."""
    form = node.form.lower()
    if form in PRONOUN_GENDERS:
        return "he or she"
    return "NOUN" if node.upos in ("NOUN", "PROPN") or is_title(form) else node.lemma.lower()
