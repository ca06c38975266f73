"""The candidates of a document's sentences, and how they grow where something is at stake."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.decoding.candidates import Candidate, TargetLanguage
from docdecoder.decoding.passage import Unit
from docdecoder.features.context import Wish
from docdecoder.morphology.forms import Edit, Reading, Replacement, apply_edit
from docdecoder.seeds.hypothesis import Hypothesis

# A variant is first taken to cost almost nothing, so the search tries all that could help.
_HOPEFUL_COST = 0.01
_MOST_CANDIDATES = 64


class SentencePool:
    """One sentence's candidates. Until it is opened, the seed is the only one."""

    def __init__(
        self,
        unit: Unit,
        hypotheses: Sequence[Hypothesis],
        language: TargetLanguage,
        *,
        judged: bool,
        in_context: bool = False,
        nat: float = 1.0,
    ) -> None:
        """`judged` says that a model will score whatever is not yet verified.

        `in_context` says that it will also do so with the previous sentence in view.
        `nat` is one nat in units of the hypotheses' scores.
        """
        self.unit = unit
        self.judged = judged
        self.in_context = in_context
        self._nat = nat
        self._language = language
        self.seed, *self._others = map(self._candidate, hypotheses)
        self.current = self.seed
        self.candidates = {self.seed.text: self.seed}
        self.from_beam: list[Candidate] = []  # the seed's other hypotheses that are in play
        self.watched: set[int] = set()  # source words that factors look at

    def adopt(self, hypothesis: Hypothesis) -> None:
        """Go on from a translation that an earlier search found better than the seed."""
        candidate = self._candidate(hypothesis)
        if not self._loses_more(candidate.text):
            self.current = self.candidates[candidate.text] = candidate

    def open(self, *, to_all: bool) -> None:
        """Admit the seed's other hypotheses: all, or those that offer a watched word anew."""
        if self.unit.locked or not self._others:
            return
        others, self._others = self._others[:_MOST_CANDIDATES], []
        if not to_all:
            self._language.analyse(others)
        seen = set() if to_all else {self._traits(self.seed)}
        for candidate in others:
            traits = candidate.text if to_all else self._traits(candidate)
            if traits not in seen and candidate.text not in self.candidates:
                seen.add(traits)
                candidate.verified &= not self.in_context
                self.candidates[candidate.text] = candidate
                self.from_beam.append(candidate)

    def grant(self, wishes: Iterable[Wish]) -> None:
        """Add the variants of the current translation that the wishes ask for."""
        groups: dict[Hashable, list[Wish]] = defaultdict(list)
        for wish in wishes:
            groups[wish.together or id(wish)].append(wish)
        base = self.current
        for group in groups.values():
            edit = _merge(self._edit(wish) for wish in group)
            if edit and not self.unit.locked and len(self.candidates) < _MOST_CANDIDATES:
                cost = _HOPEFUL_COST if self.judged else max(wish.risk for wish in group)
                self.add(apply_edit(base.text, edit), base.score - self._nat * cost, parent=base)

    def add(self, text: str, estimate: float, parent: Candidate | None = None) -> Candidate | None:
        """The candidate with a text, made if it is new. None if it loses what the seed keeps."""
        if text not in self.candidates:
            if self._loses_more(text):
                return None
            self.candidates[text] = Candidate(
                self.seed.source, self._language, text, estimate, not self.judged, parent=parent
            )
        return self.candidates[text]

    def _candidate(self, own: Hypothesis) -> Candidate:
        source = self.unit.source.sentence
        return Candidate(source, self._language, own.text, own.score, own.scored, own.links)

    def _loses_more(self, text: str) -> bool:
        source, language = self.unit.source, self._language.code
        return len(source.losses(text, language)) > len(source.losses(self.seed.text, language))

    def _edit(self, wish: Wish) -> Edit:
        anchor = self.current.anchor(wish.word.word)
        if wish.edit is None or anchor is None:
            return ()
        edit = wish.edit(self._language.morphology, self.current.sentence, anchor) or ()
        if edit and wish.covers:
            edit = _with_deletions(edit, self.current, anchor, wish)
        protected = [self.unit.source.text[start:end] for start, end in self.unit.source.protected]
        changed = apply_edit(self.current.text, edit)
        return (
            edit
            if all(text in changed or text not in self.current.text for text in protected)
            else ()
        )

    def _traits(self, candidate: Candidate) -> Hashable:
        readings = (candidate.reading(word) for word in sorted(self.watched))
        return tuple(reading and (reading.lemma, reading.gender) for reading in readings)


def _with_deletions(edit: Edit, base: Candidate, anchor: int, wish: Wish) -> Edit:
    """Also take out what translates only the covered words, with its prepositions and articles."""
    sentence, words = base.sentence, base.sentence.words
    term = (*wish.covers, wish.word.word)
    needed = {t for s, t in base.links if s not in term} | {anchor}
    linked = {t for s, t in base.links if s in term} - needed
    content = {index for index in linked if words[index].upos not in ("DET", "ADP", "PUNCT")}
    gone = content.union(*(sentence.children(i, "case", "det") for i in content if i > anchor))
    deletions = [
        Replacement(words[i - 1].end, words[i].end, "")
        if i > anchor
        else Replacement(words[i].start, words[i + 1].start, "")
        for i in gone - {anchor}
    ]
    kept = (one for one in edit if all(one.end <= d.start or d.end <= one.start for d in deletions))
    return tuple(sorted([*kept, *deletions]))


def _merge(edits: Iterable[Edit]) -> Edit:
    """Join edits. One that contradicts an earlier one is left out whole."""
    merged: set[Replacement] = set()
    for edit in edits:
        joined = sorted(merged | set(edit))
        if all(a.end <= b.start and a.start < b.start for a, b in pairwise(joined)):
            merged = set(joined)
    return tuple(sorted(merged))


class PoolTranslations:
    """The pools as features see them."""

    def __init__(self, pools: Sequence[SentencePool]) -> None:
        self._pools = pools

    def current(self, word: WordRef) -> Reading | None:
        return self._pools[word.sentence].current.reading(word.word)

    def sentence(self, index: int) -> Sentence:
        return self._pools[index].current.sentence

    def available(self, word: WordRef) -> list[Reading | None]:
        pool = self._pools[word.sentence]
        candidates = [pool.current, *pool.candidates.values()]
        return list(dict.fromkeys(candidate.reading(word.word) for candidate in candidates))
