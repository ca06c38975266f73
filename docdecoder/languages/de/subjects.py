"""Finding the verb of a German du, ihr or Sie, which a parser often gets wrong in speech."""

from collections.abc import Callable, Container
from itertools import groupby

from docdecoder.languages.address.wording import Wording
from docdecoder.languages.de.lexicon import GermanLexicon
from docdecoder.languages.de.verbs import GermanVerbs

OTHER_SUBJECTS = ("ich", "wir", "er", "man")
JOINTS = ("und", "oder", "aber", "sondern")
_BORDERS = frozenset(",;:.!?…()-–—")
_NO_VERBS = ("selbst", "erst", "sonst", "fast", "meist", "ist")


class VerbFinder:
    def __init__(
        self, view: Wording, lexicon: GermanLexicon, verbs: GermanVerbs, taken: Container[int]
    ) -> None:
        """`taken` has the words that another subject has claimed, and grows."""
        self._view, self._words, self._verbs, self._taken = view, lexicon.words, verbs, taken

    def may_have_verb(self, subject: int) -> bool:
        """Whether a subject for which none was found seems to have one all the same."""
        view = self._view
        rest = (
            view.word(at).form
            for at in range(subject, view.skip(subject, lambda at: not view.is_mark(at)))
        )
        has_ending = any(
            one.islower() and one.endswith("st") and one not in _NO_VERBS for one in rest
        )
        is_opened = view.form(subject - 1) in self._words["clause_openers"] - {"wie"}
        is_opened |= view.upos(subject - 1) == "SCONJ" and view.form(subject - 1) not in (
            "wie",
            "als",
        )
        is_opened |= view.form(subject + 1) in ("und", "oder") and view.is_initial(subject)
        return has_ending or is_opened or view.is_verb(subject - 1) or view.is_verb(subject + 1)

    def clauses(self) -> list[range]:
        view = self._view

        def is_border(at: int) -> bool:
            is_inside = view.is_hyphenated(at + 1)
            is_inside |= view.form(at) == "." and len(view.form(at - 1)) == 1  # "z. B."
            return view.form(at) in JOINTS or (view.form(at) in _BORDERS and not is_inside)

        runs = (list(run) for is_gap, run in groupby(range(len(view)), is_border) if not is_gap)
        return [range(run[0], run[-1] + 1) for run in runs]

    def polite_form(self, subject: str) -> Callable[[int], str | None]:
        """What a word's form for Sie is, if it is a verb that agrees with a subject."""
        view, verbs = self._view, self._verbs

        def polite(at: int) -> str | None:
            form = view.form(at)
            if view.is_name(at) or (
                view.form(at - 1) == "zu" and subject == "sie" and view.upos(at - 1) == "PART"
            ):
                return None
            if subject == "sie":
                return form if verbs.is_plural(form) else None
            return verbs.from_du(form) if subject == "du" else verbs.from_ihr(form)

        return polite

    def find_verb(
        self, subject: int, clause: range, later: list[range], *, is_verb_last: bool
    ) -> int | None:
        """`is_verb_last` says so of the clause before, whose order a joined one keeps."""
        view, polite = self._view, self.polite_form(self._view.form(subject))

        def last_verb(places: range) -> int | None:
            stop = next((at for at in places[1:] if self._opens_clause(at)), places.stop)
            found = [
                at
                for at in range(places.start, stop)
                if at not in self._taken and self._may_be_finite(at)
            ]
            if view.form(subject) != "sie":
                return next(filter(polite, reversed(found)), None)
            found = [
                at for at in found if view.form(at - 1) != "zu" and (view.is_verb(at) or polite(at))
            ]
            runs_to = next((at for at in found if at + 1 not in found), None)
            return runs_to if runs_to is not None and polite(runs_to) else None

        if subject > clause.start and polite(subject - 1) and subject - 1 not in self._taken:
            return subject - 1
        is_first = (
            subject == clause.start or view.form(subject - 1) in self._words["before_commands"]
        )
        if (
            is_first
            and polite(subject + 1)
            and not (is_verb_last and view.form(clause.start - 1) in JOINTS)
        ):
            return subject + 1
        before = (
            at for at in range(clause.start, subject) if view.feature(at, "VerbForm") == "Fin"
        )
        if (finite := next(before, None)) is not None and subject - finite <= 3:
            return finite if polite(finite) and view.form(subject) != "sie" else None
        own = last_verb(range(subject + 1, clause.stop))
        if own is not None and not self._is_cut_short(own, later):
            return own
        if own is None and any(
            view.feature(at, "VerbForm") == "Fin" for at in range(subject + 1, clause.stop)
        ):
            return None
        rest = (last_verb(one) for one in later[:2] if self.lacks_subject(one, finite=True))
        return next((at for at in rest if at is not None), own)

    def _opens_clause(self, index: int) -> bool:
        form = self._view.form(index)
        return form in self._words["clause_openers"] - {"was", "wie"} or form in OTHER_SUBJECTS

    def _may_be_finite(self, index: int) -> bool:
        view = self._view
        is_attribute = view.is_capitalized(index + 1) and view.upos(index) in ("ADJ", "DET")
        return (not is_attribute and view.upos(index) not in ("ADP", "DET", "PRON", "NOUN")) or (
            view.is_mark(index + 1) and not view.is_capitalized(index)
        )

    def _is_cut_short(self, verb: int, later: list[range]) -> bool:
        """As in "wenn Sie essen und trinken wollen"."""
        view = self._view
        if (
            not later
            or view.form(verb + 1) not in JOINTS
            or not self.lacks_subject(later[0], finite=True)
        ):
            return False
        auxiliaries = self._words["auxiliaries"] | self._words["copulas"]
        is_plain = view.form(verb) not in auxiliaries and view.form(verb).endswith("n")
        return (
            is_plain
            and view.form(later[0][-1]) in auxiliaries - {"sind"}
            and view.is_verb(later[0][-2] if len(later[0]) > 1 else -1)
            and view.form(later[0][-2])[-1] == view.form(verb)[-1]  # no participle joins it
        )

    def is_infinitive(self, clause: range) -> bool:
        """Whether a clause ends in one with "zu", and has no finite verb."""
        view, last = self._view, clause[-1]
        has_zu = view.form(last - 1) == "zu" or (
            view.feature(last, "VerbForm") == "Inf" and "zu" in view.form(last)[2:]
        )
        return has_zu and all(view.feature(at, "VerbForm") != "Fin" for at in clause[:-1])

    def lacks_subject(self, clause: range, *, finite: bool = False) -> bool:
        """Unless it may be `finite`, the clause has no finite verb either."""
        view = self._view
        subjects = (*OTHER_SUBJECTS, "du", "sie")
        free = (at for at in clause if view.upos(at - 1) != "ADP")
        if any(view.form(at) in subjects or view.relation(at) == "nsubj" for at in free):
            return False
        has_zu = any(view.form(at) == "zu" and view.upos(at) == "PART" for at in clause)
        if finite:
            return not has_zu
        return has_zu or all(view.feature(at, "VerbForm") != "Fin" for at in clause)
