"""Passages as the resolver puts them to its encoder, each with the teacher's reading."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from docdecoder.analysis.coref.antecedent_network import Link, as_passage
from docdecoder.analysis.coref.identity import find_referents
from docdecoder.analysis.coref.pieces import Encoder
from docdecoder.analysis.coref.scenes import Scene, make_scene, mentions_in
from docdecoder.analysis.coref.thing_cues import is_link, thing_question
from docdecoder.analysis.coref.windows import windows
from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.syntax import Analyzer, Sentence
from docdecoder.core.document import Span
from docdecoder.core.threads import map_in_threads, usable_threads
from docdecoder.training.coreference.person_examples import cut_passages, with_description
from docdecoder.training.distillation.texts import Corpus

# Short passages are cheap, and users' texts are often short.
_WORDS_WITH_THINGS, _WORDS_WITH_PEOPLE = range(20, 240), range(25, 200)


class Lesson(NamedTuple):
    """It has either links or a scene."""

    text: str
    spans: list[Span]
    links: Sequence[Link] = ()
    scene: Scene | None = None
    states: np.ndarray = np.empty(0)  # [spans, hidden]
    fills: np.ndarray = np.empty(0)  # [spans, spans] of a scene


def make_lessons(corpus: Corpus, teacher: Encoder, analyzer: Analyzer, seed: int) -> list[Lesson]:
    chance = random.Random(f"{corpus.name} {seed}")

    def unread() -> Iterator[Lesson]:
        for sentences in _parsed(corpus.read(), analyzer):
            for kept in cut_passages(sentences, _WORDS_WITH_THINGS, chance):
                yield from _of_things(Text(sentences[kept.start : kept.stop]))
            for kept in cut_passages(sentences, _WORDS_WITH_PEOPLE, chance):
                if corpus.has_people:
                    own = sentences[kept.start : kept.stop]
                    yield from _of_people(Text(with_description(own, analyzer, chance)[0]))

    def read(lesson: Lesson) -> Lesson:
        if lesson.scene is None:
            return lesson._replace(states=teacher.read(*lesson[:2]).astype(np.float16))
        states, fills = teacher.read_gaps(*lesson[:2])
        return lesson._replace(states=states.astype(np.float16), fills=fills.astype(np.float32))

    return list(map_in_threads(read, unread(), usable_threads()))


def _parsed(texts: Iterable[list[str]], analyzer: Analyzer) -> Iterator[list[Sentence]]:
    texts = list(texts)
    split = iter(analyzer.split([paragraph for text in texts for paragraph in text]))
    return ([sentence for _ in text for sentence in next(split)] for text in texts)


def _of_things(text: Text) -> Iterator[Lesson]:
    for window in windows(text, (thing_question(text, one) for one in text if is_link(one))):
        yield Lesson(*as_passage(window))


def _of_people(text: Text) -> Iterator[Lesson]:
    referents, sentences = find_referents(text), range(len(text.sentences))
    mentions = mentions_in(text, referents, sentences)
    if {bool(referents[one].gender) for one in mentions} == {True, False}:
        scene = make_scene(text, referents, sentences, mentions)
        yield Lesson(scene.text, scene.spans, scene=scene)
