"""The DiscoMT prediction task: the class of each pronoun hidden in a human translation."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.coref.resolvers import Discourse, OwnResolver
from docdecoder.analysis.english.entities import Anaphor
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.cache import ResultCache
from docdecoder.core.errors import UsageError
from docdecoder.core.locations import shipped
from docdecoder.features.pronoun.gaps import judged_classes
from docdecoder.features.pronoun.inputs import (
    GAP,
    AlignedPair,
    candidate_inputs,
    describe,
    main_noun,
    slot_inputs,
)
from docdecoder.features.pronoun.network import Floats, log_softmax
from docdecoder.features.pronoun.storage import find_network
from docdecoder.features.pronoun.task_files import TaskLine
from docdecoder.languages.pronouns import OTHER
from docdecoder.languages.registry import load_analyzer, load_morphology, pronoun_classes
from docdecoder.languages.tokens import escape
from docdecoder.search.ngram.model import load_ngram_model
from docdecoder.seeds.registry import open_judge

_NEGATION = re.compile(r"(?<=\w)n '(?=t\b)", re.IGNORECASE)


class ClassScores(NamedTuple):
    """Each model's score for each class of one placeholder."""

    network: Floats  # log probabilities
    fluency: Floats  # log probabilities, by the n-gram model
    resolver: Floats  # the antecedents that agree with the class, less those that clash
    judge: Floats  # log probabilities
    other: Floats  # 1 for OTHER, which the n-gram model cannot weigh fairly against one word


# Fitted on the DiscoMT development set by `benchmarks/pronoun_prediction.py`.
EVIDENCE_WEIGHTS = np.array([0.71, 0.17, 0.63, 0.47, -0.98])


class Predictor:
    def __init__(
        self,
        language: str,
        *,
        network: Path | None = None,
        lm: Path | None = None,
        network_only: bool = False,
        judge: str | None = None,
    ) -> None:
        self._known = pronoun_classes(language)
        if network_only and lm is not None:
            raise UsageError("--network-only leaves out the n-gram model; drop it or --lm")
        self._classes = self._known.names
        self._network = find_network(language, network or "")
        lm = lm or shipped(f"models/lm-{language}.arpa.gz")
        self._lm = None if network_only else load_ngram_model(lm)
        self._language = language
        self._cache = ResultCache.open()
        self._judge = open_judge("none" if network_only else judge, 1, self._cache)
        self._read = cache(load_morphology(language).read_alone)

    def fill(self, document: Sequence[TaskLine]) -> list[TaskLine]:
        """The lines with predicted classes. Any answers that they held are ignored and removed."""
        weights = EVIDENCE_WEIGHTS if self._lm else np.eye(len(ClassScores._fields))[0]
        filled = []
        for line, placeholders in zip(document, self.weigh(document), strict=True):
            best = (int(np.argmax(weights @ np.array(evidence))) for evidence in placeholders)
            filled.append(replace(line, classes=tuple(self._classes[i] for i in best), removed=()))
        return filled

    def weigh(
        self, document: Sequence[TaskLine], *, slots: bool = True
    ) -> Iterator[list[ClassScores]]:
        """For each line, its placeholders' evidence. Without `slots` the network sees no target
        word but the antecedents' translations, as when it translates."""
        sentences = parse_tokens([line.source for line in document])
        resolver = OwnResolver(Discourse(sentences, reader=Reader(self._cache)))
        judged = list(judged_classes(document, self._language, self._judge))
        pairs = [self._pair(line) for line in document]
        anaphors = {one.word: one for one in resolver.anaphors()} if self._lm else {}
        other = np.array([name == OTHER for name in self._classes], float)
        for number, line in enumerate(document):
            occurrences = [
                describe(resolver, WordRef(number, source), self._network.form)
                for source, _ in line.placeholders
            ]
            network = [
                self._network.class_scores(
                    occurrence,
                    candidate_inputs(occurrence, pairs, self._network.form),
                    slot_inputs(pairs[number].target, target) if slots else (),
                )
                for occurrence, (_, target) in zip(occurrences, line.placeholders, strict=True)
            ]
            yield [
                ClassScores(
                    scores,
                    fluency,
                    self._agreement(anaphors.get(one.word), one.plural, pairs),
                    filled,
                    other,
                )
                for one, scores, fluency, filled in zip(
                    occurrences, network, self._fluency(line, network), judged[number], strict=True
                )
            ]

    def _pair(self, line: TaskLine) -> AlignedPair:
        target = [self._read(html.unescape(token)) for token in line.target]
        for placeholder in line.placeholders:
            target[placeholder.target] = GAP
        return AlignedPair(target, sorted(line.links))

    def _fluency(self, line: TaskLine, network: Sequence[Floats]) -> Iterator[Floats]:
        """Each placeholder's classes by the n-gram model, with the network's guess in the rest."""
        words = [html.unescape(token) for token in line.target]
        for placeholder, scores in zip(line.placeholders, network, strict=True):
            words[placeholder.target] = self._fillers(self._classes[scores.argmax()])[0]
        for _, position in line.placeholders:
            if self._lm is None:
                yield np.zeros(len(self._classes))
                continue
            before = [word for word in words[:position] if word][-self._lm.order :]
            after = [word for word in words[position + 1 :] if word][: self._lm.order]
            totals = [
                np.logaddexp.reduce(
                    [
                        self._lm.score(map(escape, [*before, *spelling, *after]), end=False)
                        for filler in self._fillers(name)
                        for spelling in _spellings(filler)
                    ]
                )
                for name in self._classes
            ]
            yield log_softmax(np.array(totals))

    def _fillers(self, name: str) -> tuple[str, ...]:
        return self._known.spellings.get(name) or ("", *self._known.other_words)

    def _agreement(
        self, anaphor: Anaphor | None, plural: bool, pairs: Sequence[AlignedPair]
    ) -> Floats:
        scores = np.zeros(len(self._classes))
        genders = self._known.genders
        for place, probability in anaphor.antecedents if anaphor else ():
            noun = main_noun(pairs[place.sentence].translation(place.word))
            if noun is None or noun.gender is None:
                continue
            for gender in genders:
                index = self._classes.index(self._known.personal[gender][plural])
                scores[index] += probability if gender == noun.gender else -probability
        return scores


def parse_tokens(sentences: Sequence[Sequence[str]]) -> list[Sentence]:
    """Analyse Moses-tokenised English, word for word. Its "don 't" is the parser's "do n't"."""
    texts = [
        _NEGATION.sub(
            " n'", " ".join(re.sub(r"\s", "_", html.unescape(word)) or "_" for word in words)
        )
        for words in sentences
    ]
    return load_analyzer("en").parse(texts, tokenized=True)


def _spellings(filler: str) -> list[list[str]]:
    return [[filler], [filler.capitalize()]] if filler else [[]]
