"""German du, ihr and Sie."""

from collections.abc import Iterator

import regex

from docdecoder.core.formality import Register
from docdecoder.languages.address.wording import FindUses, Use, Wording
from docdecoder.languages.base import Language
from docdecoder.languages.de.lexicon import GermanLexicon
from docdecoder.languages.de.subjects import JOINTS, OTHER_SUBJECTS, VerbFinder
from docdecoder.languages.de.verbs import GermanVerbs
from docdecoder.languages.inflection.rewrite import Rewrite
from docdecoder.languages.inflection.rules import UserForms

_POSSESSIVE = regex.compile(r"(dein|ihr|euer|eur(?=e))(e[mnrs]?|s)?")
_OBJECTS = ("dich", "dir", "euch")
_LINKED = 0.3  # the least link that ties a word to an English one
_LIKELY = 0.85


def load_address(_: Language) -> FindUses:
    lexicon = GermanLexicon(UserForms())
    verbs = GermanVerbs(lexicon)
    return lambda *both: _Address(Wording(*both), lexicon, verbs).uses()


class _Address:
    def __init__(self, view: Wording, lexicon: GermanLexicon, verbs: GermanVerbs) -> None:
        self._view, self._lexicon, self._verbs = view, lexicon, verbs
        self._words = lexicon.words
        self._is_plural = view.english.is_plural
        self._taken: set[int] = set()
        self._finder = VerbFinder(view, lexicon, verbs, self._taken)
        self._subject = ""  # "du", "ihr" or "sie", while the clauses in a row have the listener's
        self._is_verb_last = False  # in the clause that had that subject

    def uses(self) -> Iterator[Use]:
        clauses = self._finder.clauses()
        for number, clause in enumerate(clauses):
            yield from self._subject_uses(clause, clauses[number + 1 :])
            for index in clause:
                if index not in self._taken and (use := self._pronoun_use(index, clause)):
                    yield use

    def _is_polite(self, index: int, *cues: str) -> bool:
        """Whether a "Sie", "Ihnen" or "Ihr" is the listener's, and not hers or theirs."""
        view = self._view
        if not view.is_capitalized(index):
            return False
        if not view.is_initial(index) and not view.text.isupper():
            return True
        if view.form(index).startswith("ihr"):
            return view.lead([index, index + 1], ["owner"], ["other owner"]) > 0
        return view.lead([index], ["subject", "object"], ["other subject", "other object"]) > 0

    def _subject_uses(self, clause: range, later: list[range]) -> Iterator[Use]:
        view = self._view
        for index in (at for at in clause if at not in self._taken):
            form = view.form(index)
            if form == "du" or self._is_sie(index, clause) or self._is_ihr(index):
                verb = self._finder.find_verb(index, clause, later, is_verb_last=self._is_verb_last)
                if verb is not None or self._is_lone_subject(index, clause):
                    self._subject, self._is_verb_last = form, verb is not None and verb > index + 1
                    yield self._statement(index, verb)
                    return
        if use := self._shared_verb(clause) or self._command(clause):
            yield use
        elif not self._finder.lacks_subject(clause):
            self._subject = ""

    def _is_sie(self, index: int, clause: range) -> bool:
        view = self._view
        if view.form(index) != "sie" or not self._is_polite(index):
            return False
        is_governed = view.form(index - 1) in self._lexicon.rules.maps["prepositions"]
        is_governed &= not (
            index - 1 == clause.start and view.form(index - 1) in self._words["conjunctions"]
        )
        others = [at for at in clause if view.form(at) in OTHER_SUBJECTS]
        is_other = any(
            abs(at - index) < 5 and not self._is_next_to_verb(index, at) for at in others
        )
        cues = view.cues(index)
        is_object = cues["object"] > max(_LINKED, 2 * cues["subject"])
        is_inverted = index - 1 == clause.start and self._verbs.is_plural(view.form(index - 1))
        is_compared = view.form(index - 1) in ("wie", "als")
        is_object &= not (is_inverted or is_compared)
        return not ((is_governed and not is_compared) or is_other or is_object)

    def _is_next_to_verb(self, index: int, other: int) -> bool:
        """Whether a comma is missing, as in "wissen Sie was ich meine"."""
        between = range(index + 1, other)
        return any(
            self._view.is_verb(at) or self._view.form(at) in self._words["clause_openers"]
            for at in between
        )

    def _is_ihr(self, index: int) -> bool:
        view = self._view
        is_ours = view.cues(index)["subject"] > _LINKED or any(view.find(("euch",), 0, len(view)))
        return view.form(index) == "ihr" and is_ours and view.upos(index + 1) != "NOUN"

    def _is_lone_subject(self, index: int, clause: range) -> bool:
        """As in "und du?", but not in "du meine Güte"."""
        view = self._view
        if view.form(index) == "du":
            is_french = view.is_capitalized(index - 1) and view.upos(index + 1) == "PROPN"
            return not is_french and view.form(index + 1) not in ("meine", "liebe", "lieber")
        if view.form(index - 1) in ("wie", "als"):
            return view.form(index) == "sie" and view.is_mark(index + 1)
        has_verb = any(map(view.is_verb, clause))
        cues = view.cues(index)
        return (
            view.form(index) == "sie"
            and not has_verb
            and cues["object"] <= cues["subject"] + _LINKED
        )

    def _statement(self, subject: int | None, verb: int | None) -> Use:
        view, rewrite = self._view, Rewrite(self._view, {})
        register: Register = "formal" if self._subject == "sie" else "informal"
        place = next(at for at in (subject, verb) if at is not None)
        self._taken |= {at for at in (subject, verb) if at is not None}
        polite = None if verb is None else self._finder.polite_form(self._subject)(verb)
        if subject is not None and verb == subject - 1 and self._is_polite_command(verb):
            new = (
                self._verbs.for_ihr(polite or "")
                if self._is_plural
                else self._verbs.command(polite or "")
            )
            return view.use(
                place,
                register,
                rewrite.put(verb, subject, view.written(verb, new)) if new else None,
            )
        if subject is not None:
            pronoun = "Sie" if register == "informal" else "ihr" if self._is_plural else "du"
            rewrite.put(subject, subject, view.written(subject, pronoun))
        if verb is not None and polite:
            familiar = self._verbs.for_ihr if self._is_plural else self._verbs.for_du
            rewrite.forms[verb] = polite if register == "informal" else familiar(polite) or polite
        is_unknown = verb is None and self._finder.may_have_verb(place)
        return view.use(place, register, None if is_unknown else rewrite)

    def _is_polite_command(self, verb: int) -> bool:
        view, form = self._view, self._view.form(verb)
        if self._subject != "sie" or self._lexicon.word_list.lemma(form) not in (form, "sein"):
            return False
        is_first = view.is_mark(verb - 1) or view.form(verb - 1) in self._words["before_commands"]
        if form == "seien" or not is_first or form in self._words["never_commands"]:
            return form == "seien"
        rest = range(verb, view.skip(verb, lambda at: not view.is_mark(at)))
        lead = view.lead([verb, verb + 1, rest[-1]], ["command"], ["verb", "subject"])
        is_bare = view.form(verb - 1) != "," and (
            view.is_mark(verb - 1) or view.form(verb - 1) == "bitte"
        )
        prior = -0.5 if view.is_asked(verb) else (0.7 + view.text.endswith("!")) * is_bare
        return lead + prior > 0

    def _shared_verb(self, clause: range) -> Use | None:
        """One after "und" that has the subject of the clause before."""
        view = self._view
        if not self._subject or not self._finder.lacks_subject(clause, finite=True):
            return None
        is_joined, polite = (
            view.form(clause.start - 1) in JOINTS,
            self._finder.polite_form(self._subject),
        )
        if self._subject == "du":
            found = (
                at
                for at in (clause[0], clause[-1])
                if polite(at) and (is_joined or view.feature(at, "Person") == "2")
            )
        elif self._is_verb_last:
            found = (at for at in clause[-1:] if is_joined and polite(at) and view.is_verb(at))
        else:
            is_finite = len(clause) > 1 or view.feature(clause[0], "VerbForm") == "Fin"
            found = (
                at
                for at in clause[:1]
                if is_joined and is_finite and polite(at) and view.is_verb(at)
            )
        verb = next((at for at in found if at not in self._taken), None)
        return None if verb is None else self._statement(None, verb)

    def _command(self, clause: range) -> Use | None:
        """One to du."""
        view = self._view
        verb = view.skip(
            clause.start,
            lambda at: view.form(at) in self._words["before_commands"] or view.is_mark(at),
        )
        if (
            verb not in clause
            or view.form(verb + 1) in (*OTHER_SUBJECTS, "du")
            or verb in self._taken
        ):
            return None
        if view.is_capitalized(verb) and not (view.is_initial(verb) or view.text.isupper()):
            return None
        polite, cues = self._verbs.from_command(view.form(verb)), view.cues(verb)
        if (
            not polite
            or polite in self._words["never_commands"]
            or view.form(verb) in self._words["interjections"]
        ):
            return None
        is_linked = cues["command"] > max(_LINKED, cues["other verb"])
        is_bare = not view.form(verb).endswith("e") and view.form(verb + 1) in (
            *_OBJECTS,
            "mal",
            "uns",
            "mich",
            "mir",
            "bitte",
        )
        is_bare |= (
            view.is_initial(verb)
            and self._finder.lacks_subject(clause[1:])
            and any(view.find(_OBJECTS, verb, clause.stop))
        )
        is_possible = (
            view.is_verb(verb) and view.lead([verb, clause[-1]], ["command"], ["other verb"]) > 0
        )
        if not (is_linked or is_bare or is_possible):
            return None
        self._subject, self._is_verb_last = "du", False
        self._taken.add(verb)
        rewrite = Rewrite(view, {}).put(verb, verb, view.written(verb, f"{polite} Sie"))
        return view.use(verb, "informal", rewrite, 1.0 if is_linked else _LIKELY)

    def _pronoun_use(self, index: int, clause: range) -> Use | None:
        view, form = self._view, self._view.form(index)
        possessive = _POSSESSIVE.fullmatch(form)
        stem, ending = (possessive[1], possessive[2] or "") if possessive else ("", "")
        register: Register = "formal"
        if form in _OBJECTS:
            is_dative = form == "dir" or (form == "euch" and self._is_dative(index, clause))
            register, new = "informal", "sich" if self._subject else "Ihnen" if is_dative else "Sie"
        elif stem in ("dein", "euer", "eur"):
            register, new = "informal", "Ihr" + ("es" if ending == "s" else ending)
        elif form == "sich" and self._subject == "sie":
            new = "dir" if self._is_dative(index, clause) else "dich"
        elif not (stem or form in ("sie", "ihnen")) or not self._is_polite(index):
            return None
        elif stem:
            new = ("eur" if ending else "euer") + ending if self._is_plural else "dein" + ending
        else:
            new = "dich" if form == "sie" else "dir"
        new = "euch" if self._is_plural and new in _OBJECTS else new
        return view.use(
            index, register, Rewrite(view, {}).put(index, index, view.written(index, new))
        )

    def _is_dative(self, pronoun: int, clause: range) -> bool:
        view, prepositions = self._view, self._lexicon.rules.maps["prepositions"]
        if cases := prepositions.get(view.form(pronoun - 1)):
            return cases[0] == "D" or view.form(pronoun - 1) in ("vor", "hinter", "neben")
        lemmas = {self._lexicon.word_list.lemma(view.form(at)) for at in clause}
        lemmas |= {view.form(clause[-1]) + lemma for lemma in lemmas}  # "stellen ... vor"
        own = "dative_reflexives" if self._subject else "dative_verbs"
        if lemmas & self._words[own]:
            return True
        stop = next(
            (at for at in clause if at > pronoun and view.form(at) in prepositions), clause.stop
        )
        is_object = (
            view.relation(at) == "obj" and view.upos(at) in ("NOUN", "PRON")
            for at in range(clause.start, stop)
            if at != pronoun and view.form(at) != "sie"
        )
        return any(is_object)
