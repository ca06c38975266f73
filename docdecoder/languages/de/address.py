"""German du, ihr and Sie."""

from collections.abc import Iterator

import regex

from docdecoder.core.formality import Register
from docdecoder.languages.address.wording import Cue, FindUses, Use, Wording
from docdecoder.languages.base import Language
from docdecoder.languages.de.lexicon import GermanLexicon
from docdecoder.languages.de.subjects import JOINTS, OTHER_SUBJECTS, VerbFinder
from docdecoder.languages.de.verbs import GermanVerbs
from docdecoder.languages.inflection.rewrite import Rewrite
from docdecoder.languages.inflection.rules import UserForms

_POSSESSIVE = regex.compile(r"(dein|ihr|euer|eur(?=e))(e[mnrs]?|s)?")
_EUCH = regex.compile(r"euch|euer|eure[mnrs]?")
_OBJECTS = ("dich", "dir", "euch")
_OTHER_OBJECTS = ("ihn", "ihm", "ihr", "ihnen", "mich", "mir", "uns")
_AFTER_COMMANDS = (*_OBJECTS, "mal", "uns", "mich", "mir", "bitte")
_ADDRESS: frozenset[Cue] = frozenset(["subject", "command", "object", "owner"])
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
        self._latest = ""  # that subject, however long ago
        self._verb = ""  # its verb's form for Sie
        self._is_commanding = False  # whether that was a command

    def uses(self) -> Iterator[Use]:
        clauses = self._finder.clauses()
        subjects = []
        for number, clause in enumerate(clauses):
            yield from self._subject_uses(clause, clauses[number + 1 :])
            subjects.append(self._subject)
        for number, clause in enumerate(clauses):
            self._subject = subjects[number]
            if self._finder.is_infinitive(clause):
                self._subject = self._controller(clauses, subjects, number)
            for index in clause:
                if index not in self._taken and (use := self._pronoun_use(index, clause)):
                    yield use

    def _controller(self, clauses: list[range], subjects: list[str], number: int) -> str:
        """The subject of an infinitive with "zu", if that is the listener."""
        view, clause = self._view, clauses[number]
        if view.form(clause.start) in ("um", "ohne", "statt", "anstatt"):
            return subjects[number] if number else next(filter(None, subjects[:2]), "")
        cues = view.cues(*clause)
        if not number or cues["object"] > max(_LINKED, cues["reflexive"]):
            return ""
        before = [at for at in clauses[number - 1] if at not in self._taken]
        if subjects[number]:  # "Sie bringen ihnen bei, sich zu waschen"
            has_object = any(view.form(at) in _OTHER_OBJECTS for at in before)
            return "" if has_object and cues["other verb"] > cues["verb"] else subjects[number]
        is_asked = any(view.form(at) in ("sie", "ihnen") and self._is_polite(at) for at in before)
        if is_asked and cues["verb"] + cues["reflexive"] > cues["other verb"]:
            return "sie"  # "ich bitte Sie, sich zu setzen"
        return "du" if cues["reflexive"] > _LINKED else ""

    def _is_polite(self, index: int) -> bool:
        """Whether a "Sie", "Ihnen" or "Ihr" is the listener's, and not hers or theirs."""
        view = self._view
        if not view.is_capitalized(index):
            return False
        if view.is_name(index):
            cues = view.cues(index)
            is_others = cues["other subject"] + cues["other object"] + cues["other owner"] > 1 / 2
            return not is_others or bool(view.english.present & _ADDRESS)
        if view.form(index).startswith("ihr"):
            return view.lead([index, index + 1], ["owner"], ["other owner"]) > 0
        verb = view.form(index + 1)
        if (
            view.form(index) == "sie"
            and view.is_verb(index + 1)
            and not self._verbs.is_plural(verb)
        ):
            is_fronted = view.form(index + 2) in OTHER_SUBJECTS  # "Sie meine ich"
            return is_fronted and view.cues(index)["object"] > _LINKED
        return view.lead([index], ["subject", "object"], ["other subject", "other object"]) > 0

    def _subject_uses(self, clause: range, later: list[range]) -> Iterator[Use]:
        view = self._view
        for index in (at for at in clause if at not in self._taken):
            form = view.form(index)
            if form == "du" or self._is_sie(index, clause) or self._is_ihr(index):
                verb = self._finder.find_verb(index, clause, later, is_verb_last=self._is_verb_last)
                is_stranded = form == "sie" and view.upos(index - 1) == "SCONJ"
                if verb is not None or is_stranded or self._is_lone_subject(index, clause):
                    is_opened = view.upos(index - 1) == "SCONJ" and verb == clause[-1]
                    self._subject = form
                    self._is_verb_last = verb is not None and (verb > index + 1 or is_opened)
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
        # The English object of "I want you to go" and "thank you for going" is a German subject.
        has_rival = view.relation(index) != "nsubj" or any(
            view.cues(at)["noun subject"] + view.cues(at)["other subject"] > 1 / 2
            for at in clause
            if at != index and view.upos(at) in ("NOUN", "PROPN", "PRON")
        )
        has_rival |= any(
            view.is_verb(at) and view.cues(at)["direct object"] > 1 / 2 for at in clause
        )
        is_object = has_rival and cues["object"] > max(_LINKED, 2 * cues["subject"])
        is_inverted = index - 1 == clause.start and self._verbs.is_plural(view.form(index - 1))
        is_compared = view.form(index - 1) in ("wie", "als")
        is_object &= not (is_inverted or is_compared)
        is_other &= not (is_compared and view.is_mark(index + 1) and not is_object)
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
        cues = view.cues(index)
        is_ours = cues["subject"] > _LINKED or any(map(_EUCH.fullmatch, view.forms))
        is_ours |= self._latest == "ihr" or any(view.find(("seid", "habt"), index - 1, len(view)))
        is_ours &= cues["other object"] + cues["other owner"] < 1 / 2
        return view.form(index) == "ihr" and is_ours and view.upos(index + 1) != "NOUN"

    def _is_lone_subject(self, index: int, clause: range) -> bool:
        """As in "und du?", but not in "du meine Güte"."""
        view = self._view
        if view.form(index) == "du":
            is_french = view.is_capitalized(index - 1) and view.upos(index + 1) == "PROPN"
            return not is_french and view.form(index + 1) not in ("meine", "liebe", "lieber")
        if view.form(index) == "ihr":
            return view.form(index + 1) in ("alle", "beide", "auch") and len(clause) == 2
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
        is_command = subject is not None and verb == subject - 1 and self._is_polite_command(verb)
        self._latest, self._verb, self._is_commanding = self._subject, polite or "", is_command
        if is_command and subject is not None and verb is not None:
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
        if form == "seien" or form in self._words["never_commands"]:
            return form == "seien"
        before, rest = view.form(verb - 1), range(verb, view.skip(verb, self._is_inside))
        lead = view.lead([verb, verb + 1, rest[-1]], ["command"], ["verb", "subject"])
        if view.form(rest.stop) == "?" or (
            view.is_asked(verb) and view.cues(verb)["command"] < 0.5
        ):
            return lead > 1 / 2 and view.is_mark(verb - 1)
        if any(view.form(at) == "bitte" for at in range(verb - 2, verb + 4)):
            return True
        if before in JOINTS and self._is_commanding:
            return True
        is_condition = view.is_verb(rest.stop + 1) or view.form(rest.stop + 1) in ("dann", "so")
        if view.is_initial(verb) and view.form(rest.stop) in (".", "!", ",") and not is_condition:
            return form not in ("haben", "werden", "sehen") or lead > -1 / 2
        if not (view.is_mark(verb - 1) or before in self._words["before_commands"]):
            return view.cues(*rest)["command"] > max(1 / 2, view.cues(*rest)["verb"])
        is_bare = before != "," and view.is_mark(verb - 1)
        return lead + (0.7 + view.text.endswith("!")) * is_bare > 0

    def _is_inside(self, index: int) -> bool:
        return not self._view.is_mark(index)

    def _shared_verb(self, clause: range) -> Use | None:
        """One that has the subject of an earlier clause, mostly after "und"."""
        view = self._view
        if not self._latest or not self._finder.lacks_subject(clause, finite=True):
            return None
        polite = self._finder.polite_form(self._latest)
        is_joined = view.form(clause.start - 1) in JOINTS

        def is_shared(at: int) -> bool:
            if at in self._taken or not polite(at):
                return False
            if self._latest == "du":  # "passt" and "lässt" are also the third person
                is_plain = not view.form(at).endswith(("sst", "ßt", "zt", "xt", "ist", "est"))
                return is_plain or view.form(at) == "bist" or (bool(self._subject) and is_joined)
            if not self._subject:
                return is_joined and at == clause[0] and view.cues(at)["verb"] > 1 / 2
            if self._is_verb_last:
                return is_joined and at == clause[-1] and view.is_verb(at)
            is_finite = len(clause) > 1 or (
                view.feature(at, "VerbForm") == "Fin" and self._verb not in self._words["modals"]
            )
            return is_joined and at == clause[0] and is_finite and view.is_verb(at)

        verb = next(filter(is_shared, (clause[0], clause[-1])), None)
        if verb is None or (self._is_commanding and self._latest != "sie"):
            return None
        self._subject = self._latest
        return self._statement(None, verb)

    def _command(self, clause: range) -> Use | None:
        """One to du or to ihr."""
        view = self._view
        verb = view.skip(
            clause.start,
            lambda at: view.form(at) in self._words["before_commands"] or view.is_mark(at),
        )
        form, cues = view.form(verb), view.cues(verb)
        if verb not in clause or verb in self._taken or view.is_name(verb):
            return None
        is_label = view.is_label(verb) and self._lexicon.knows_noun(form)
        if is_label or view.form(verb + 1) in (*OTHER_SUBJECTS, "du"):
            return None
        is_linked = cues["command"] > max(_LINKED, cues["other verb"])
        subject, polite = "du", self._verbs.from_command(form)
        if not polite and self._may_command_ihr(verb, clause, is_linked=is_linked):
            subject, polite = "ihr", "seien" if form == "seid" else self._verbs.from_ihr(form)
        if not polite or {form, polite} & (
            self._words["never_commands"] | self._words["interjections"]
        ):
            return None
        is_bare = not form.endswith("e") and view.form(verb + 1) in _AFTER_COMMANDS
        is_bare |= (
            view.is_initial(verb)
            and self._finder.lacks_subject(clause[1:])
            and any(view.find(_OBJECTS, verb, clause.stop))
        )
        is_bare &= view.upos(verb) not in ("SCONJ", "ADP") and view.form(clause.start - 1) != "und"
        is_possible = (
            view.is_verb(verb)
            and view.lead([verb, clause[-1]], ["command"], ["other verb"]) > 0
            and cues["noun"] < 1 / 2
        )
        if not (is_linked or is_bare or is_possible):
            return None
        self._subject = self._latest = subject
        self._is_verb_last, self._is_commanding, self._verb = False, True, polite
        self._taken.add(verb)
        rewrite = Rewrite(view, {}).put(verb, verb, view.written(verb, f"{polite} Sie"))
        return view.use(verb, "informal", rewrite, 1.0 if is_linked else _LIKELY)

    def _may_command_ihr(self, verb: int, clause: range, *, is_linked: bool) -> bool:
        """Its form is mostly that of the third person too."""
        view = self._view
        is_first = view.is_initial(clause.start) or self._latest == "ihr" or "ihr" in view.forms
        is_meant = is_linked or (any(map(_EUCH.fullmatch, view.forms)) and not view.is_asked(verb))
        has_subject = "es" in view.forms[verb + 1 : verb + 2] and not is_linked
        has_subject |= not self._finder.lacks_subject(range(verb + 1, clause.stop), finite=True)
        return is_first and is_meant and not has_subject

    def _pronoun_use(self, index: int, clause: range) -> Use | None:
        view, form = self._view, self._view.form(index)
        possessive = _POSSESSIVE.fullmatch(form)
        stem, ending = (possessive[1], possessive[2] or "") if possessive else ("", "")
        register: Register = "formal"
        if form in _OBJECTS:
            is_dative = form == "dir" or (form == "euch" and self._is_dative(index, clause))
            is_own = self._subject and not self._is_caused(clause)
            register, new = "informal", "sich" if is_own else "Ihnen" if is_dative else "Sie"
        elif stem in ("dein", "euer", "eur"):
            register, new = "informal", "Ihr" + ("es" if ending == "s" else ending)
        elif form == "sich" and self._subject == "sie" and not self._is_caused(clause):
            new = "dir" if self._is_dative(index, clause) else "dich"
        elif not (stem or form in ("sie", "ihnen")) or not self._is_polite(index):
            return None
        elif form == "ihr" and view.upos(index + 1) in ("DET", "PRON", "ADP", "AUX"):
            return None  # the plural you, with a capital as in letters
        elif stem:
            new = ("eur" if ending else "euer") + ending if self._is_plural else "dein" + ending
        else:
            new = "dich" if form == "sie" else "dir"
        new = "euch" if self._is_plural and new in _OBJECTS else new
        return view.use(
            index, register, Rewrite(view, {}).put(index, index, view.written(index, new))
        )

    def _is_caused(self, clause: range) -> bool:
        """As in "lass mich dir helfen", where another is the subject of the infinitive."""
        view = self._view
        is_letting = any(self._lexicon.word_list.lemma(view.form(at)) == "lassen" for at in clause)
        return is_letting and any(view.find(("mich", "uns", "ihn"), clause.start, clause.stop))

    def _is_dative(self, pronoun: int, clause: range) -> bool:
        view, prepositions = self._view, self._lexicon.rules.maps["prepositions"]
        if cases := prepositions.get(view.form(pronoun - 1)):
            return cases[0] == "D" or view.form(pronoun - 1) in ("vor", "hinter", "neben")
        lemmas = {
            self._lexicon.word_list.lemma(view.form(at)) for at in clause if not view.is_name(at)
        }
        lemmas |= {view.form(clause[-1]) + lemma for lemma in lemmas}  # "stellen ... vor"
        own = "dative_reflexives" if self._subject else "dative_verbs"
        if lemmas & self._words[own] or (
            not self._subject and lemmas & self._words["dative_words"]
        ):
            return True
        stop = next(
            (at for at in clause if at > pronoun and view.form(at) in prepositions), clause.stop
        )
        is_object = (
            view.relation(at) == "obj" and view.upos(at) in ("NOUN", "PRON")
            for at in range(clause.start, stop)
            if at != pronoun and at not in self._taken and view.form(at) != "sie"
        )
        return any(is_object)
