"""French and Spanish verb forms, from the tables that mlconjug3 publishes."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from docdecoder.core.downloads import fetch_conjugations
from docdecoder.languages.inflection.wordlist import CACHED_WORDS, WordList

IMPERATIVE, SUBJUNCTIVE = "imperative", "subjunctive"


class VerbForm(NamedTuple):
    infinitive: str
    tense: str
    cell: int  # from 0 for "I" to 5 for "they"; an imperative has fewer


class Conjugations:
    def __init__(self, language: str, tenses: Mapping[str, str], word_list: WordList) -> None:
        """`tenses` has our name for each "mood: tense" of the tables, the commonest first."""
        folder = fetch_conjugations()
        verbs, templates = (
            json.loads((folder / f"{name}-{language}.json").read_text(encoding="utf-8"))
            for name in ("verbs", "conjugation")
        )
        self._word_list = word_list
        self._verbs = {name: (one["root"], one["template"]) for name, one in verbs.items()}
        self._by_root = defaultdict(list)
        for infinitive, (root, _) in self._verbs.items():
            self._by_root[root].append(infinitive)
        self._ranks = {tense: rank for rank, tense in enumerate(tenses)}
        self._endings: dict[str, dict[tuple[str, int], str]] = defaultdict(dict)  # by template
        for template, moods in templates.items():
            for tense, theirs in tenses.items():
                mood, _, name = theirs.partition(": ")
                cells = moods.get(mood, {}).get(name) or ()
                self._endings[template] |= {
                    (tense, at): end for at, end in cells if end is not None
                }
        self.analyses = lru_cache(CACHED_WORDS)(self._analyses)

    def is_infinitive(self, form: str) -> bool:
        return form in self._verbs

    def conjugate(self, verb: VerbForm) -> str | None:
        root, template = self._verbs.get(verb.infinitive, ("", ""))
        ending = self._endings[template].get((verb.tense, verb.cell))
        return None if ending is None else root + ending

    def in_cell(self, form: str, cell: int, *, imperative: bool = False) -> list[VerbForm]:
        found = self.analyses(form)
        return [
            one for one in found if one.cell == cell and (one.tense == IMPERATIVE) == imperative
        ]

    def _analyses(self, form: str) -> tuple[VerbForm, ...]:
        """The likeliest first. Verbs that the word list lacks come last, as they are rare."""

        def rank(verb: VerbForm) -> tuple[bool, int, bool]:
            is_other = verb.infinitive != self._word_list.lemma(form)
            return verb.infinitive not in self._word_list, self._ranks[verb.tense], is_other

        return tuple(sorted(self._cuts(form), key=rank))

    def _cuts(self, form: str) -> Iterator[VerbForm]:
        for cut in range(len(form) + 1):
            for infinitive in self._by_root.get(form[:cut], ()):
                for place, ending in self._endings[self._verbs[infinitive][1]].items():
                    if ending == form[cut:]:
                        yield VerbForm(infinitive, *place)
