"""French tu and vous."""

from collections.abc import Iterator

from docdecoder.core.formality import Register
from docdecoder.languages.address.wording import LINKED, FindUses, Use, Wording
from docdecoder.languages.base import Language
from docdecoder.languages.fr.grammar import elides
from docdecoder.languages.inflection.conjugation import (
    IMPERATIVE,
    SUBJUNCTIVE,
    VerbForm,
)
from docdecoder.languages.inflection.rewrite import Rewrite
from docdecoder.languages.inflection.rules import UserForms
from docdecoder.languages.romance.lexicon import RomanceLexicon

_TU, _VOUS = 1, 4  # cells of a tense
_COMMANDS = {_TU: 0, _VOUS: 2}  # and of the imperative
_CLITICS = frozenset(
    [
        "ne",
        "n'",
        "me",
        "m'",
        "te",
        "t'",
        "se",
        "s'",
        "nous",
        "vous",
        "le",
        "la",
        "l'",
        "les",
        "lui",
        "leur",
        "y",
        "en",
    ]
)
_ENCLITICS = frozenset(
    ["moi", "m'", "toi", "t'", "nous", "vous", "le", "la", "l'", "les", "lui", "leur", "y", "en"]
)
_ARTICLES = ("le", "la", "les", "du", "des", "au", "aux")
_TO_VOUS = {"te": "vous", "t'": "vous", "toi": "vous", "ton": "votre", "ta": "votre", "tes": "vos"}
_YOURS = {"tien": "vôtre", "tienne": "vôtre", "tiens": "vôtres", "tiennes": "vôtres"}
_JOINTS = ("et", "ou", "mais", "puis", "ni", ",")
_AMONG = ["d'", "entre"]
_UNSURE = 0.7


def load_address(language: Language) -> FindUses:
    lexicon = RomanceLexicon(language, UserForms())
    return lambda *both: _Address(Wording(*both), lexicon).uses()


class _Address:
    def __init__(self, view: Wording, lexicon: RomanceLexicon) -> None:
        self._view, self._lexicon, self._verbs = view, lexicon, lexicon.verbs
        self._words = lexicon.words
        self._taken: set[int] = set()
        self._subjects: dict[int, VerbForm] = {}  # by cell: the latest verb with such a subject

    def uses(self) -> Iterator[Use]:
        view = self._view
        found = []
        for find in (self._verb_use, self._pronoun_use):
            for index in range(len(view)):
                if index not in self._taken and (use := find(index)):
                    found.append(use)
        is_plural = view.english.is_plural or any(map(self._shows_plural, range(len(view))))
        return (use for use in found if not (is_plural and use.register == "formal"))

    def _shows_plural(self, index: int) -> bool:
        view = self._view
        if view.form(index) not in ("vous", "soyez"):
            return False
        following = view.skip(index + 1, lambda at: view.form(at) == "-")
        is_among = view.form(index - 1) == "parmi" or view.forms[index - 2 : index] == _AMONG
        if is_among or view.form(following) in self._words["several"]:
            return True
        verb = view.skip(index, lambda at: view.form(at) in _CLITICS)
        verb = index - 2 if view.is_hyphenated(index) else verb
        after = view.skip(max(verb, index) + 1, lambda at: view.form(at) in self._words["adverbs"])
        if view.form(verb) not in self._words["personal_be"] & self._words["be"]:
            return False
        is_predicate = view.upos(after) in ("ADJ", "VERB") or view.form(after) in ("des", "tous")
        return is_predicate and self._lexicon.read(view.form(after), False).number == "Plur"

    def _verb_use(self, verb: int) -> Use | None:
        view = self._view
        is_inside = view.is_hyphenated(verb) and view.form(verb - 2) not in ("re", "ré", "pré")
        if is_inside or view.form(verb) in _CLITICS:
            return None
        start = view.skip(verb - 1, self._is_proclitic, -1) + 1
        if view.form(start - 1) == "tu" and not view.is_hyphenated(start - 1):
            return self._statement(verb, start - 1, _TU)
        is_elided = view.form(start) == "t'" and view.form(verb) in self._words["after_elided_tu"]
        if is_elided and view.form(start - 1) not in ("je", "j'", "qui"):
            return self._statement(verb, start, _TU)
        inverted = view.form(verb + 2) if view.is_hyphenated(verb + 2) else ""
        if inverted == "tu":
            return self._statement(verb, verb + 2, _TU)
        if self._is_of_vous(verb):
            if inverted == "vous" and not self._is_reflexive_command(start, verb):
                return self._statement(verb, verb + 2, _VOUS)
            is_relative = view.form(start - 1) == "qui" and view.form(start - 2) in ("vous", ",")
            if view.form(start) == "vous" and start < verb and not is_relative:
                return self._statement(verb, start, _VOUS)
            is_command = self._verbs.in_cell(view.form(verb), 2, imperative=True)
            if view.form(verb + 1) == "vous" and view.is_asked(verb) and not is_command:
                return self._statement(verb, verb + 1, _VOUS)  # the hyphen is missing
        return self._without_subject(start, verb)

    def _is_proclitic(self, index: int) -> bool:
        return self._view.form(index) in _CLITICS and not self._view.is_hyphenated(index)

    def _is_of_vous(self, verb: int) -> bool:
        view, form = self._view, self._view.form(verb)
        if form == "rendez" and view.form(verb + 2) == "vous":  # mostly the noun
            return view.form(verb + 3) == "compte" or view.cues(verb)["command"] > 1 / 2
        if form.endswith("ez") and view.form(verb - 1) == "vous":
            return form not in ("chez", "assez")
        return any(one.cell == self._cell(one, _VOUS) for one in self._verbs.analyses(form))

    def _cell(self, verb: VerbForm, person: int) -> int:
        return _COMMANDS[person] if verb.tense == IMPERATIVE else person

    def _is_reflexive_command(self, start: int, verb: int) -> bool:
        """As in "asseyez-vous", which may be a question too."""
        view = self._view
        if start < verb or not self._verbs.in_cell(view.form(verb), 2, imperative=True):
            return False
        if not self._opens_clause(verb) or view.form(verb) in self._words["asking"]:
            return False
        lead = view.lead([verb], ["command"], ["verb"])
        return lead + (-0.6 if view.is_asked(verb) else 0.6) > 0

    def _without_subject(self, start: int, verb: int) -> Use | None:
        """A command, or a verb that shares an earlier subject."""
        view, form = self._view, self._view.form(verb)
        before = view.form(start - 1)
        if form == "rendez" and not self._is_of_vous(verb):
            return None
        is_alone = view.is_mark(verb + 1) or view.form(verb + 1) in ("on", "je", "j'", "c'")
        if form == "allez" and is_alone and not view.is_hyphenated(verb + 2):
            return None  # "come on", said to anybody
        for person in (_VOUS, _TU):
            stated = self._verbs.in_cell(form, person)
            if before == "qui" and stated and view.form(start - 2) == ("toi", "vous")[person > _TU]:
                return self._statement(verb, None, person)
            bare = form.removesuffix("s") if view.form(verb + 2) in ("y", "en") else form
            commands = [
                one
                for own in dict.fromkeys((form, bare))
                for one in self._verbs.in_cell(own, _COMMANDS[person], imperative=True)
            ]
            is_plain = person == _VOUS and form.endswith("ez")  # no other word looks like it
            is_commanded = view.lead([verb], ["command"], ["verb"]) > 0
            is_joined = person in self._subjects and before in _JOINTS and not is_commanded
            is_joined &= before != "," or not self._follows_condition(start)
            if stated and is_joined and (is_plain or self._goes_on(stated, verb)):
                return self._statement(verb, None, person, self._subjects[person].tense)
            if is_plain and self._has_joined_subjects(start):
                return None
            if commands and (is_plain or self._is_command(start, verb)):
                return self._command(verb, commands[0], person)
        is_stray = form.endswith("ez") and self._verbs.in_cell(form, _VOUS)
        return view.use(verb, "formal", None) if is_stray else None

    def _follows_condition(self, start: int) -> bool:
        """Whether the words before a comma open with "si" or "quand"."""
        view = self._view
        first = view.skip(start - 2, lambda at: view.form(at) not in ",.;:!?(", -1) + 1
        return view.form(first + (view.form(first) in _JOINTS)) in ("si", "quand", "lorsque")

    def _has_joined_subjects(self, start: int) -> bool:
        """As in "toi et ton frère vivez ici", where the verb is plural in either register."""
        view = self._view
        first = view.skip(start - 1, lambda at: not (view.is_mark(at) or view.is_verb(at)), -1)
        words = set(map(view.form, range(first + 1, start - 1)))
        return bool(words & {"toi", "vous"} and words & {"et", "ou"})

    def _goes_on(self, analyses: list[VerbForm], verb: int) -> bool:
        view = self._view
        is_alike = any(one.tense == self._subjects[one.cell].tense for one in analyses)
        is_verb = view.is_verb(verb) and view.feature(verb, "VerbForm") != "Part"
        return is_alike and is_verb and view.lead([verb], ["verb"], ["other verb"]) > 0

    def _opens_clause(self, start: int) -> bool:
        before = self._view.form(start - 1)
        return self._view.is_mark(start - 1) or before in self._words["before_commands"]

    def _is_command(self, start: int, verb: int) -> bool:
        view, lemma = self._view, self._lexicon.word_list.lemma
        if not self._opens_clause(start) or view.form(verb) in self._words["interjections"]:
            return False
        if view.is_label(verb) and not self._verbs.is_infinitive(lemma(view.form(verb))):
            return False
        if view.is_hyphenated(verb + 2):
            return view.form(verb + 2) in _ENCLITICS
        if start < verb and view.form(start) not in ("ne", "n'"):
            return False
        cues = view.cues(verb)
        is_wish = view.form(start - 1) == "," and view.upos(verb + 1) in ("DET", "ADP")
        is_wish &= view.form(start - 2) in ("toi", "vous") or self._follows_condition(start)
        if cues["command"] + is_wish * cues["verb"] > max(1 / 3, cues["other verb"]):
            return True
        lead = view.lead([verb], ["command"], ["other verb"])
        if start < verb:  # negated
            is_first = view.is_initial(start) and view.form(verb).endswith("s")
            return view.form(verb) not in ("importe", "empêche") and (lead > 0 or is_first)
        return view.is_verb(verb) and view.feature(verb, "VerbForm") != "Part" and lead > 0

    def _statement(self, verb: int, subject: int | None, person: int, tense: str = "") -> Use:
        view, other = self._view, _TU + _VOUS - person
        spellings = (view.form(verb), view.form(verb).replace("aye", "aie"))  # both are right
        analyses = [one for form in spellings for one in self._verbs.in_cell(form, person)]
        if not tense and subject and self._is_subjunctive(subject, verb, person):
            tense = SUBJUNCTIVE
        chosen = next((one for one in analyses if one.tense == tense), analyses and analyses[0])
        new = self._verbs.conjugate(chosen._replace(cell=other)) if chosen else None
        if chosen:
            self._subjects[person] = chosen
        forms = {} if subject is None else {subject: "vous" if person == _TU else "tu"}
        return self._verb_change(verb, person, new, forms)

    def _is_subjunctive(self, subject: int, verb: int, person: int) -> bool:
        """The form does not tell: "parles" is a present too, and "parliez" an imperfect."""
        view, opener = self._view, subject - 1
        if view.form(opener) != "que":
            return view.form(opener) == "quoique"
        if view.form(opener - 1) in _JOINTS and person in self._subjects:
            return self._subjects[person].tense == SUBJUNCTIVE
        if view.is_initial(opener) and not view.is_asked(verb):
            return True
        # What would be an imperfect is none unless the English is in the past.
        is_present = view.cues(verb)["past"] < LINKED and "past" not in view.english.present
        is_present |= view.cues(verb)["past"] < LINKED < view.cues(verb)["verb"]
        is_plain = view.form(opener - 1) in ("ce", "parce") and view.form(opener - 2) != "à"
        return self._asks_subjunctive(opener) or (person == _VOUS and is_present and not is_plain)

    def _asks_subjunctive(self, que: int) -> bool:
        view = self._view
        passed = self._words["adverbs"] - {"bien", "moins"} | {"juste", "il", "tu", "vous", "-"}
        before = view.skip(que - 1, lambda at: view.form(at) in passed, -1)
        form, earlier = view.form(before), view.form(before - 1)
        if (earlier, form) in (("à", "ce"), ("le", "fait"), ("en", "sorte")):
            return True
        if form == "bien" and not (view.is_mark(before - 1) or earlier in _JOINTS):
            form = earlier  # "j'aimerais bien que", but "je sais bien que"
        verbs = (one.infinitive for one in self._verbs.all_analyses(form))
        is_noun = view.upos(before) == "NOUN"  # "la demande que tu envoies"
        return not self._words["before_subjunctives"].isdisjoint(
            (form, *(() if is_noun else verbs))
        )

    def _command(self, verb: int, analysis: VerbForm, person: int) -> Use:
        view = self._view
        new = self._verbs.conjugate(analysis._replace(cell=_COMMANDS[_TU + _VOUS - person]))
        enclitics = [at for at in (verb + 2, verb + 4) if view.is_hyphenated(at)]
        forms = {}
        if view.form(verb) == "veuillez":  # nobody says "veuille"
            new = "merci d'" if elides(view.form(verb + 1), self._lexicon) else "merci de"
        if new and enclitics and view.form(verb + 2) in ("y", "en") and person == _VOUS:
            new += "" if new.endswith("s") else "s"
        for at in enclitics:
            if view.form(at) == "vous":
                forms[at] = "toi"
        use = self._verb_change(verb, person, new, forms)
        is_plain = person == _VOUS or bool(enclitics)
        return use if is_plain else use._replace(certainty=_UNSURE)

    def _verb_change(self, verb: int, person: int, new: str | None, forms: dict[int, str]) -> Use:
        view = self._view
        self._taken |= {verb, *forms}
        register: Register = "formal" if person == _VOUS else "informal"
        if new is None:
            return view.use(verb, register, None)
        rewrite = Rewrite(view, {**forms, verb: new})
        start = view.skip(verb - 1, self._is_proclitic, -1) + 1
        for at in reversed(range(start, verb)):
            if at not in forms:
                self._respell_clitic(rewrite, at)
        if (
            view.form(verb + 2) == "vous"
            and view.form(verb + 4) == "en"
            and view.is_hyphenated(verb + 4)
        ):
            rewrite.join(verb + 2, verb + 4, "t'en")
        elif view.form(verb + 2) == "t'" and view.is_hyphenated(verb + 2):
            self._taken.add(verb + 2)
            rewrite.join(verb + 2, verb + 3, f"vous-{view.form(verb + 3)}")
        return view.use(verb, register, rewrite)

    def _respell_clitic(self, rewrite: Rewrite, index: int) -> None:
        """Give it the other register, and elide it as the next word now asks."""
        form = self._view.form(index)
        form = "te" if form == "vous" else _TO_VOUS.get(form, form)
        if form[0] in "mnt" and form[1:] in ("e", "'"):
            form = form[0] + ("'" if elides(rewrite.form(index + 1), self._lexicon) else "e")
        self._taken.add(index)
        rewrite.forms[index] = form

    def _pronoun_use(self, index: int) -> Use | None:
        view, form = self._view, self._view.form(index)
        before = view.form(index - 1)
        rewrite = Rewrite(view, {})
        is_compound = form in ("ta", "ton") and view.is_hyphenated(index + 2)
        if form in _TO_VOUS and not (is_compound or (form == "ton" and self._is_tone(index))):
            rewrite.forms[index] = _TO_VOUS[form]
            if before == "ne" or not view.word(index).form.isupper() or view.text.isupper():
                return view.use(index, "informal", rewrite)
        elif form in _YOURS and before in _ARTICLES and not view.is_verb(index):
            return view.use(index, "informal", Rewrite(view, {index: _YOURS[form]}))
        elif form == "tu" and view.upos(index) == "PRON":  # cut off, or with a misspelt verb
            return view.use(index, "informal", Rewrite(view, {index: "vous"}))
        elif new := self._familiar(index):
            if view.is_hyphenated(index) and view.form(index - 2) not in _ENCLITICS:
                return view.use(index, "formal", None)  # its verb was not recognized
            rewrite.forms[index] = new
            return view.use(index, "formal", rewrite)
        return None

    def _is_tone(self, index: int) -> bool:
        view = self._view
        before = self._lexicon.determiners.get(view.form(index - 1))
        has_determiner = bool(before) and view.form(index - 1) not in ("tout", "toute")
        has_determiner &= not view.is_hyphenated(index - 1)
        is_bare = view.is_mark(index + 1) and view.form(index + 1) not in '«"“'
        return has_determiner or is_bare or view.form(index - 1) in ("bon", "même", "mauvais")

    def _familiar(self, index: int) -> str | None:
        view, form = self._view, self._view.form(index)
        if form == "vos":
            return "tes"
        if form == "votre":
            return "ta" if self._is_feminine(index + 1) else "ton"
        if form in ("vôtre", "vôtres"):
            return ("tienne" if view.form(index - 1) == "la" else "tien") + form[5:]
        if form != "vous" or (
            view.form(index - 2) in ("rendez", "à") and view.is_hyphenated(index)
        ):
            return None
        verb = view.skip(index + 1, self._is_proclitic)
        following = view.form(verb)
        is_infinitive = self._verbs.is_infinitive(following) or following in ("voilà", "voici")
        is_verb = bool(self._verbs.analyses(following)) or view.is_verb(verb)
        is_governed = view.form(index - 1) in self._words["prepositions"] or view.is_hyphenated(
            index
        )
        if view.is_mark(verb) or not (is_infinitive or (is_verb and not is_governed)):
            return "toi"
        return "t'" if elides(view.form(index + 1), self._lexicon) else "te"

    def _is_feminine(self, first: int) -> bool:
        """Whether a possessive before this word has to show the feminine."""
        view, lexicon = self._view, self._lexicon
        first = view.skip(first, view.is_mark)
        if elides(view.form(first), lexicon):
            return False

        def precedes_noun(at: int) -> bool:
            is_adjective = lexicon.is_prenominal(view.form(at)) or view.form(at) in (
                "plus",
                "super",
            )
            return is_adjective and lexicon.word_class(view.form(at + 1)) in ("NOUN", "ADJ")

        noun = view.skip(first, precedes_noun)
        last = view.skip(noun + 2, view.is_hyphenated, 2) - 2
        whole = view.text[view.word(noun).start : view.word(last).end].lower()
        genders = (
            *(lexicon.adjective(view.form(at))[0] for at in range(first, noun) if last == noun),
            lexicon.noun(whole).gender if whole else None,
            view.feature(noun, "Gender"),
        )
        return next(filter(None, genders), None) == "Fem"
