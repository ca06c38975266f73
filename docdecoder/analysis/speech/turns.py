"""A document as turns: quotations, labelled or dashed lines, and the narration between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, NamedTuple

from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.speech.quotations import (
    Attribution,
    attributions,
    find_quotations,
    is_utterance,
)
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import Voice

_LABEL = re.compile(r"\[?([A-Z][\w.'’-]*(?: [A-Z0-9][\w.'’-]*){0,2})(?: \([^()]*\))?[:\]] ")
_DASHES = ("—", "–", "-")
# One voice asks few questions. With more, lines that carry no mark may be anybody's.
_QUESTIONS_IN_TALK = 0.15
_LEAST_QUESTIONS = 2
_PERSONAL_IN_INTERFACE = 0.1  # of the sentences


class Line(NamedTuple):
    """What a file says of a sentence."""

    segment: int = 0
    speaker: str | None = None
    voice: Voice = "narrator"
    # By the project. In a narrator's paragraph they are those of its quotations, if it has any.
    stated_speaker: str = ""
    stated_listener: str = ""


@dataclass(eq=False)
class Turn:
    # An "aside" is a title, a few words in the narrator's sentence, or a quotation in another.
    kind: Literal["narration", "quoted", "aside", "labelled", "dashed", "unmarked"]
    segment: int
    words: list[WordRef] = field(default_factory=list)
    label: str = ""
    listener: str = ""  # if it is stated
    attribution: Attribution | None = None
    goes_on: bool = False  # with the turn before, whose quotation was left open
    frame: "Turn | None" = None  # of a quotation: the turn that it stands in
    scene: int = 0  # how many long pauses came before
    is_interface: bool = False
    is_nested: bool = False


def find_turns(text: Text, lines: Sequence[Line]) -> list[Turn]:
    """Each segment's own turn, then its quotations. Every word but a quotation mark is in one."""
    runs = groupby(range(len(lines)), lambda number: lines[number].segment)
    segments = [list(run) for _, run in runs]
    labels = [_LABEL.match(text.sentences[own[0]].text) for own in segments]
    is_interface = _is_interface(text, lines)
    has_labels = sum(map(bool, labels)) > 1 and not is_interface  # "Note: ..." is a heading
    turns: list[Turn] = []
    is_left_open, scene = False, 0
    for own, label in zip(segments, labels, strict=True):
        line = lines[own[0]]
        places = [WordRef(at, index) for at in own for index in range(len(text.trees[at]))]
        scene += line.voice == "scene"
        kind = "narration" if is_interface else _kind(text, line, places)
        frame = Turn(kind, line.segment, label=line.speaker or "", scene=scene)
        frame.is_interface = is_interface
        if label and has_labels and not line.speaker:
            frame.kind, frame.label = "labelled", label[1]
            words = text.sentences[own[0]].words
            places = places[sum(word.start < label.end() - 1 for word in words) :]
        quoted = list(_quoted_turns(text, places, frame))
        if quoted:
            quoted[0][0].goes_on = is_left_open and quoted[0][0].words[0] in places[:2]
        is_left_open = bool(quoted) and not quoted[-1][1]
        taken = {place for turn, _ in quoted for place in turn.words}
        frame.words = [place for place in places if place not in taken]
        turns += [frame, *(turn for turn, _ in quoted)]
        _state(line, frame, [turn for turn, _ in quoted if turn.kind == "quoted"])
    if not is_interface:
        _doubt_the_narrator(text, turns)
    return turns


def _state(line: Line, frame: Turn, quoted: Sequence[Turn]) -> None:
    for turn in quoted if quoted and frame.kind == "narration" else [frame]:
        turn.label, turn.listener = line.stated_speaker or turn.label, line.stated_listener
    if frame.label:
        frame.kind = "labelled"


def _is_interface(text: Text, lines: Sequence[Line]) -> bool:
    """A file of strings may hold a story or subtitles too, but a product seldom says "I"."""
    if not any(line.voice == "interface" for line in lines):
        return False
    personal = sum(any(word.form == "I" for word in one.words) for one in text.sentences)
    return personal <= _PERSONAL_IN_INTERFACE * len(lines)


def _kind(
    text: Text, line: Line, places: Sequence[WordRef]
) -> Literal["narration", "labelled", "dashed", "unmarked"]:
    if line.speaker:
        return "labelled"
    if line.voice == "new" or (places and text.node(places[0]).form in _DASHES):
        return "dashed"
    return "narration" if line.voice in ("narrator", "interface") else "unmarked"


def _quoted_turns(text: Text, places: list[WordRef], frame: Turn) -> Iterator[tuple[Turn, bool]]:
    """Each with whether it is closed."""
    quotations = find_quotations(text, places)
    for one, attribution in zip(quotations, attributions(text, quotations), strict=True):
        kind: Literal["quoted", "aside"] = "quoted" if is_utterance(text, one) else "aside"
        turn = Turn(kind, frame.segment, one.words, attribution=attribution, frame=frame)
        turn.is_nested = one.is_nested
        yield turn, one.is_closed


def _doubt_the_narrator(text: Text, turns: Sequence[Turn]) -> None:
    narration = [turn for turn in turns if turn.kind == "narration"]
    forms = [(place.sentence, text.node(place).form) for turn in narration for place in turn.words]
    sentences = len({sentence for sentence, _ in forms})
    questions = sum(form == "?" for _, form in forms)
    is_marked = sum(turn.kind in ("labelled", "dashed") for turn in turns) > len(narration)
    if is_marked or questions >= max(_LEAST_QUESTIONS, _QUESTIONS_IN_TALK * sentences):
        for turn in narration:
            turn.kind = "unmarked"
