"""What HTML and Markdown share: one document, made of blocks with inline markup."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import filterfalse
from typing import Protocol

from docdecoder.core.document import Replacement, TranslatedSegment
from docdecoder.core.numbers import localize_numbers
from docdecoder.formats.base import ParseError, PlacedDocument, Slot, SplicedFile
from docdecoder.formats.drafts import Draft, Match, choose_readings
from docdecoder.formats.markup.inline import Inline, Piece, has_words


class MarkedBlock(Protocol):
    """A paragraph, heading or cell that shows some text."""

    @property
    def start(self) -> int: ...

    def runs(self) -> Iterable[list[Piece]]:
        """Part it into what is translated as one."""

    def readings(self) -> list[list[list[Piece]]]:
        """List all the ways to part it, for `choose_readings`."""

    def slot(self, run: list[Piece], inline: Inline, place: int) -> Slot: ...

    def draft(self, run: list[Piece]) -> Draft: ...


class BlockFile(SplicedFile):
    _blocks: Sequence[MarkedBlock] = ()

    @abstractmethod
    def _read_blocks(self) -> Iterable[MarkedBlock]: ...

    def _parse(self) -> Iterable[tuple[str, list[Slot]]]:
        self._blocks = list(self._read_blocks())
        slots = []
        for index, block in enumerate(self._blocks):
            for run in block.runs():
                try:
                    inline = Inline(run)
                except ParseError as error:  # its offset may be one within the block
                    raise ParseError(block.start, error.cause) from error
                if inline.has_words:
                    self.needs_links |= inline.needs_links
                    slots.append(block.slot(run, inline, index))
        return [("1", slots)]

    def _relabel(self, language: str | None) -> Iterator[Replacement]:
        """Respell the numbers that stand without words, as in a table."""
        for block in self._blocks if language else ():
            for run in filterfalse(has_words, block.runs()):
                draft = block.draft(run)
                respelt = localize_numbers(draft.text, str(language))
                yield from draft.edits(TranslatedSegment(respelt))

    def _match_places(self, documents: Iterator[PlacedDocument]) -> Iterator[Match]:
        sources = list(documents)
        chosen = choose_readings(
            self.path,
            [place for source in sources for place in source.places],
            [self._line(block.start) for block in self._blocks],
            [
                [[partial(block.draft, run) for run in way] for way in block.readings()]
                for block in self._blocks
            ],
        )
        return self._share_out((draft() for draft in chosen), sources)
