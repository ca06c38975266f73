"""What a style of gender-neutral writing has to know."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping

Counterparts = Callable[[str], list[str]]  # a word's forms in the other genders


class NeutralStyle(ABC):
    """Words go in and come out in lower case."""

    listed: Mapping[tuple[str, str], str] = {}  # by masculine and feminine; no rule makes them
    unmistakable: frozenset[str] = frozenset()  # neutral, though the word list has them

    def neutral(self, masculine: str, feminine: str) -> str | None:
        if masculine == feminine:
            return masculine
        if "-" in masculine and masculine.count("-") == feminine.count("-"):
            parts = list(map(self.neutral, masculine.split("-"), feminine.split("-")))
            return None if None in parts else "-".join(part or "" for part in parts)
        return self.listed.get((masculine, feminine)) or self._join(masculine, feminine)

    def masculines_of(self, form: str, counterparts: Counterparts) -> Iterator[tuple[str, bool]]:
        """The words that this may be the neutral form of, and whether that is certain."""
        yield from ((pair[0], True) for pair, own in self.listed.items() if own == form)
        yield from self._split(form, counterparts)

    @abstractmethod
    def _join(self, masculine: str, feminine: str) -> str | None: ...

    @abstractmethod
    def _split(self, form: str, counterparts: Counterparts) -> Iterator[tuple[str, bool]]: ...
