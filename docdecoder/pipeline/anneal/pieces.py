"""Candidates as phrase options: the places where they differ from the seed."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from docdecoder.languages.forms import Gender
from docdecoder.pipeline.propose.candidates import Candidate
from docdecoder.pipeline.propose.differences import chunks, differences
from docdecoder.pipeline.propose.pool import SentencePool


@dataclass(frozen=True)
class Stretch:
    start: int  # positions of its sentence
    end: int
    text: str  # with the space that follows it
    candidate: Candidate  # the one it is cut from
    share: float  # how much of the candidate's difference from the seed it stands for, 0 to 1


def _gender(candidate: Candidate, word: int) -> Gender | None:
    reading = candidate.reading(word)
    return reading.gender if reading else None


class SentencePieces:
    """A sentence's options. Its positions are the stretches between the ends of any two."""

    def __init__(self, pool: SentencePool, *, optimistic: bool, recombine: bool) -> None:
        """Only an `optimistic` search has unverified candidates; `recombine` cuts them up."""
        self._pool = pool
        self._seed_chunks = chunks(pool.seed.text)
        others = [c for c in pool.candidates.values() if c is not pool.seed]
        if optimistic and recombine:
            cut = [piece for candidate in others for piece in self._cut(candidate)]
        else:
            cut = [
                self._whole(candidate) for candidate in others if optimistic or candidate.verified
            ]
        ends = {end for piece in cut for end in (piece.start, piece.end)}
        self._bounds = sorted({0, len(self._seed_chunks), *ends})
        position = {bound: index for index, bound in enumerate(self._bounds)}
        own = [
            Stretch(start, end, "".join(self._seed_chunks[start:end]), pool.seed, 0.0)
            for start, end in pairwise(self._bounds)
        ]
        self.length = len(own)
        self.pieces = sorted(
            (
                Stretch(position[p.start], position[p.end], p.text, p.candidate, p.share)
                for p in own + cut
            ),
            key=lambda piece: (piece.start, piece.end),
        )

    def position(self, word: int) -> int:
        """The position whose option decides how a source word is read."""
        return 0 if self.length == 1 else bisect_right(self._bounds, self._chunk_of(word)) - 1

    def state_of(self, candidate: Candidate) -> list[int]:
        """The pieces, by number, that spell a candidate; the seed's if it has none."""
        numbered = list(enumerate(self.pieces))
        own = [(n, p) for n, p in numbered if p.candidate is candidate and p.share == 1][:1]
        start, end = (own[0][1].start, own[0][1].end) if own else (0, 0)
        rest = [(n, p) for n, p in numbered if p.share == 0 and not start <= p.start < end]
        return [number for number, _ in sorted(own + rest, key=lambda pair: pair[0])]

    def spell(self, state: Sequence[int]) -> str:
        return "".join(self.pieces[number].text for number in state)[:-1]

    def gain(self, piece: Stretch, value: Callable[[Candidate], float]) -> float:
        """A piece's share of what its candidate gains over the seed."""
        return piece.share and piece.share * (value(piece.candidate) - value(self._pool.seed))

    def _whole(self, candidate: Candidate) -> Stretch:
        return Stretch(0, len(self._seed_chunks), candidate.text + " ", candidate, 1.0)

    def _cut(self, candidate: Candidate) -> Iterator[Stretch]:
        """A candidate's pieces, with bounds in the seed's chunks."""
        pool = self._pool
        found = differences(pool.seed.text, candidate.text)
        # With no model to check the join, only changes made by rule may be put together.
        if not found or not (pool.judged or candidate.parent is pool.seed):
            yield self._whole(candidate)
            return
        own = chunks(candidate.text)
        reread = [w for w in pool.watched if candidate.reading(w) != pool.seed.reading(w)]
        needed = [self._chunk_of(word) for word in reread]
        start = min([found[0].start, *needed])
        end = max([found[-1].end, *(chunk + 1 for chunk in needed)])
        text = "".join(own[start : len(own) - (len(self._seed_chunks) - end)])
        yield Stretch(start, end, text, candidate, 1.0)
        # A change of gender reaches other words: "elle" must not be had without "lourde".
        regenders = any(_gender(candidate, word) != _gender(pool.seed, word) for word in reread)
        if candidate in pool.from_beam and len(found) > 1 and not regenders:
            for start, end, new_start, new_end in found:
                text = "".join(own[new_start:new_end])
                yield Stretch(start, end, text, candidate, 1 / len(found))

    def _chunk_of(self, word: int) -> int:
        seed = self._pool.seed
        anchor = seed.anchor(word)
        if anchor is None:
            return word * len(self._seed_chunks) // len(seed.source.words)
        ends = list(accumulate(map(len, self._seed_chunks)))
        return bisect_right(ends, seed.sentence.words[anchor].start)
