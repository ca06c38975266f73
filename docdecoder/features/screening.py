"""Where the seed may be wrong by the small encoder's reading, so that the large one is asked."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from docdecoder.analysis.coref.reader import Screen
from docdecoder.analysis.english.entities import Anaphor
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.document import PersonGender
from docdecoder.features.anaphora import agree
from docdecoder.features.context import FeatureContext

_MAY_CLASH = 0.2  # the chance of nouns with another gender, from which a pronoun is in doubt
_SURELY_AGREES = 0.5  # the chance that a pronoun needs, unless it has the default gender


@dataclass
class SeedScreen(Screen):
    context: FeatureContext
    parse_seeds: Callable[[Iterable[WordRef]], None]  # of some words' sentences, in one batch

    def doubtful(self, anaphors: Sequence[Anaphor]) -> set[WordRef]:
        self.parse_seeds(w for one in anaphors for w in (one.word, *dict(one.antecedents)))
        return {one.word for one in anaphors if self._is_doubtful(one)}

    def genders(self, words: Sequence[WordRef]) -> Mapping[WordRef, set[PersonGender]]:
        self.parse_seeds(words)
        shown: dict[WordRef, set[PersonGender]] = {}
        for word in words:
            if (reading := self.context.read_seed(word)) and reading.gender and not reading.fixed:
                shown[word] = set()
                if reading.allows("Fem") and not reading.clashes:
                    shown[word].add("female")
                if reading.allows("Masc") and not reading.clashes:
                    shown[word].add("male")
        return shown

    def _is_doubtful(self, anaphor: Anaphor) -> bool:
        context = self.context
        if not (own := context.read_seed(anaphor.word)) or not own.gender:
            return False
        chances: dict[bool | None, float] = {True: 0.0, False: 0.0, None: 0.0}
        for noun, chance in anaphor.antecedents:
            chances[agree(context, own, context.read_seed(noun))] += chance
        is_chosen = not own.allows(context.target.pronouns.default_gender)
        return chances[False] >= _MAY_CLASH or (is_chosen and chances[True] < _SURELY_AGREES)
