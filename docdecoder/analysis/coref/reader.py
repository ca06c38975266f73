"""Putting a document's passages to an encoder, through the result cache."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Protocol, TypeVar

from docdecoder.analysis.coref.minilm import SmallEncoder
from docdecoder.analysis.coref.pieces import Encoder
from docdecoder.analysis.coref.roberta import LargeEncoder
from docdecoder.analysis.coref.weights import digest_of
from docdecoder.analysis.english.entities import Anaphor
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.cache import ResultCache
from docdecoder.core.crew import Crew
from docdecoder.core.document import PersonGender
from docdecoder.core.threads import OncePerKey, map_in_threads

_Passage = TypeVar("_Passage")

load_encoder = OncePerKey(lambda encoder: encoder())


class Screen(Protocol):
    """A translation, by which the small encoder's answers that could lead to an edit are known."""

    def doubtful(self, anaphors: Sequence[Anaphor]) -> set[WordRef]:
        """The pronouns that may be mistranslated, if these are their antecedents."""

    def genders(self, words: Sequence[WordRef]) -> Mapping[WordRef, set[PersonGender]]:
        """Those that each word's translation allows, if it shows any."""


@dataclass
class Reader:
    """An encoder is loaded when its first passage is new.

    With a `screen`, the small encoder reads first, and `encoder` only what that leaves in doubt.
    """

    cache: ResultCache = field(default_factory=ResultCache.disabled)
    crew: Crew = field(default_factory=Crew)
    encoder: type[SmallEncoder | LargeEncoder] = LargeEncoder
    screen: Screen | None = None

    @property
    def first(self) -> "Reader":
        return self.only(SmallEncoder) if self.screen else self

    @property
    def unscreened(self) -> "Reader":
        return self.only(self.encoder)

    def only(self, encoder: type[SmallEncoder | LargeEncoder]) -> "Reader":
        return replace(self, encoder=encoder, screen=None)

    def answers(
        self,
        network_file: str,
        answer: Callable[[Encoder, _Passage], Any],
        passages: Sequence[_Passage],
    ) -> list[Any]:
        """What a shipped network makes of each passage. Passages and answers must suit JSON."""

        def work(new: list[_Passage]) -> Iterable[Any]:
            job = partial(_answer, self.encoder, answer)
            # The large encoder leaves the GIL free nearly all the time, and is too large to copy.
            if self.crew.is_hired and self.encoder is SmallEncoder:
                return self.crew.map(job, new)
            load_encoder(self.encoder)  # in this thread, which Ctrl-C can stop in a download
            return map_in_threads(job, new, self.crew.threads)

        kind = f"reading {digest_of(network_file)} {self.encoder.cache_name()}"
        return self.cache.compute(kind, passages, work)


def close_encoders() -> None:
    """They are loaded again when they are next asked."""
    for encoder in (SmallEncoder, LargeEncoder):
        load_encoder.forget(encoder)


def _answer(
    encoder: type[Encoder], answer: Callable[[Encoder, _Passage], Any], passage: _Passage
) -> Any:
    return answer(load_encoder(encoder), passage)
