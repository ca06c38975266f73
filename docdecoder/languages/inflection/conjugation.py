"""French and Spanish verb forms, from the tables that mlconjug3 publishes."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from docdecoder.core.downloads import fetch_conjugations
from docdecoder.languages.inflection.lexicon import Lexicon
from docdecoder.languages.inflection.wordlist import CACHED_WORDS

IMPERATIVE, SUBJUNCTIVE = "imperative", "subjunctive"
PARTICIPLE, GERUND, INFINITIVE = "participle", "gerund", "infinitive"
_NON_FINITE = (PARTICIPLE, GERUND, INFINITIVE)
_CACHED_PARADIGMS = 256


class VerbForm(NamedTuple):
    infinitive: str
    tense: str
    cell: int  # from 0 for "I" to 5 for "they"; an imperative has fewer


class Conjugations:
    def __init__(self, language: str, lexicon: Lexicon) -> None:
        folder, tenses = fetch_conjugations(), lexicon.rules.maps["tenses"]
        verbs, templates = (
            json.loads((folder / f"{name}-{language}.json").read_text(encoding="utf-8"))
            for name in ("verbs", "conjugation")
        )
        self._word_list = lexicon.word_list
        self._ranks = {tense: rank for rank, tense in enumerate(tenses)}
        endings = {name: _endings(moods, tenses) for name, moods in templates.items()}
        self._verbs = {
            infinitive: (one["root"], endings.get(one["template"], {}))
            for infinitive, one in verbs.items()
        }
        self._by_root = defaultdict(list)
        for infinitive, (root, _) in self._verbs.items():
            self._by_root[root].append(infinitive)
        self.all_analyses = lru_cache(CACHED_WORDS)(self._all_analyses)
        # Verbs with a short root, or none, are tried for a great many words.
        self._paradigm = lru_cache(_CACHED_PARADIGMS)(self._conjugate_all)

    def is_infinitive(self, form: str) -> bool:
        return form in self._verbs

    def conjugate(self, verb: VerbForm) -> str | None:
        root, endings = self._verbs.get(verb.infinitive, ("", {}))
        ending = endings.get((verb.tense, verb.cell))
        return None if ending is None else root + ending

    def analyses(self, form: str) -> list[VerbForm]:
        """As a finite verb, the likeliest first."""
        return [one for one in self.all_analyses(form) if one.tense not in _NON_FINITE]

    def in_cell(self, form: str, cell: int, *, imperative: bool = False) -> list[VerbForm]:
        found = self.analyses(form)
        return [
            one for one in found if one.cell == cell and (one.tense == IMPERATIVE) == imperative
        ]

    def _all_analyses(self, form: str) -> tuple[VerbForm, ...]:
        """Verbs that the word list lacks come last, as they are rare."""

        def rank(verb: VerbForm) -> tuple[bool, int, bool]:
            is_other = verb.infinitive != self._word_list.lemma(form)
            return verb.infinitive not in self._word_list, self._ranks[verb.tense], is_other

        return tuple(sorted(self._cuts(form), key=rank))

    def _cuts(self, form: str) -> Iterator[VerbForm]:
        for cut in range(len(form) + 1):
            for infinitive in self._by_root.get(form[:cut], ()):
                yield from self._paradigm(infinitive).get(form, ())

    def _conjugate_all(self, infinitive: str) -> dict[str | None, list[VerbForm]]:
        by_form = defaultdict(list)
        for place in self._verbs[infinitive][1]:
            verb = VerbForm(infinitive, *place)
            by_form[self.conjugate(verb)].append(verb)
        return by_form


def _endings(
    moods: Mapping[str, Mapping[str, Any]], tenses: Mapping[str, str]
) -> dict[tuple[str, int], str]:
    """A template's, by tense and cell. `tenses` has our name for each "mood: tense" of it."""
    endings: dict[tuple[str, int], str] = {}
    for tense, theirs in tenses.items():
        mood, _, name = theirs.partition(": ")
        cells = moods.get(mood, {}).get(name)
        pairs = cells if isinstance(cells, list) else [(0, cells)]
        if tense in (GERUND, INFINITIVE):
            pairs = pairs[:1]  # the Spanish go on to the compound form
        endings |= {(tense, cell): ending for cell, ending in pairs if ending is not None}
    return endings
