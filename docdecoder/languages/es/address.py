"""Spanish tú and usted. Usted's words are the third person's, so the English has to tell."""

from collections.abc import Iterator
from typing import NamedTuple

from docdecoder.core.formality import Register
from docdecoder.languages.address.wording import FindUses, Use, Wording
from docdecoder.languages.base import Language
from docdecoder.languages.es.stress import attach, cuts, unaccented
from docdecoder.languages.inflection.conjugation import (
    IMPERATIVE,
    SUBJUNCTIVE,
    VerbForm,
)
from docdecoder.languages.inflection.rewrite import Rewrite
from docdecoder.languages.inflection.rules import UserForms
from docdecoder.languages.romance.lexicon import RomanceLexicon

_TU, _USTED = 1, 2  # cells of a tense; those of the imperative are one less
_CLITICS = frozenset(["me", "te", "se", "nos", "os", "le", "les", "lo", "los", "la", "las"])
_THIRD = ("le", "lo", "la")
_YOURS = ("uyo", "uya", "uyos", "uyas")
_TO_USTED = {"tú": "usted", "ti": "usted", "tí": "usted", "contigo": "con usted", "tu": "su"}
_TO_USTED |= {"tus": "sus", **{f"t{end}": f"s{end}" for end in _YOURS}}
_TO_TU = {"su": "tu", "sus": "tus", **{f"s{end}": f"t{end}" for end in _YOURS}}
_SAME = ("mismo", "misma")
_LINKED = 0.25  # the least link that ties a verb to an English one
_LIKELY = 0.9


def load_address(language: Language) -> FindUses:
    lexicon = RomanceLexicon(language, UserForms())
    return lambda *both: _Address(Wording(*both), lexicon).uses()


class _Verb(NamedTuple):
    """A finite verb with the infinitives, participles and gerunds that follow it."""

    start: int  # of its pronouns
    finite: int
    chain: range


class _Address:
    def __init__(self, view: Wording, lexicon: RomanceLexicon) -> None:
        self._view, self._lexicon, self._verbs = view, lexicon, lexicon.verbs
        self._words = lexicon.words
        self._taken: set[int] = set()
        self._listeners: dict[int, bool] = {}  # by finite verb: whether its subject is the listener

    def uses(self) -> Iterator[Use]:
        for find in (self._verb_use, self._pronoun_use):
            for index in range(len(self._view)):
                if index not in self._taken and (use := find(index)):
                    yield use

    def _verb_use(self, index: int) -> Use | None:
        view, form = self._view, self._view.form(index)
        if form in _CLITICS or not self._may_be_verb(index):
            return None
        start = view.skip(index - 1, lambda at: view.form(at) in _CLITICS, -1) + 1
        verb = _Verb(start, index, range(index, self._chain_end(index)))
        use = self._command(verb) or self._familiar(verb) or self._polite(verb)
        if use or (view.is_verb(index) and self._verbs.analyses(form)):
            self._listeners[index] = use is not None
        return use

    def _may_be_verb(self, index: int) -> bool:
        view, before = self._view, self._view.form(index - 1)
        if view.form(index) in self._words["prepositions"] | self._words["seldom_verbs"]:
            return False
        if before in ("tú", "usted", "te", "me", "se", "nos", "le", "les"):
            return True
        is_own_word = not self._lexicon.word_list.lemma(view.form(index)).endswith("r")
        if before in self._words["before_verbs"] or (before == "qué" and not is_own_word):
            return not view.is_capitalized(index) or view.is_initial(index) or view.text.isupper()
        is_determined = before in self._lexicon.determiners and before not in _CLITICS
        if (is_determined and not view.is_verb(index)) or before in self._words["prepositions"]:
            return False
        cues = view.cues(index)
        is_name = view.is_capitalized(index) and not (view.is_initial(index) or view.text.isupper())
        is_linked = cues["verb"] + cues["command"] > _LINKED
        return not is_name and (view.is_verb(index) or is_linked or not is_own_word)

    def _chain_end(self, finite: int) -> int:
        view, last = self._view, finite
        while True:
            at = view.skip(last + 1, lambda at: view.form(at) in self._words["adverbs"])
            at += view.form(at) in ("a", "de", "que", "en")
            is_perfect = view.form(last) in self._words["have"] and at == last + 1
            if not (self._non_finite(at) or (is_perfect and not view.is_mark(at))):
                return last + 1
            last = at

    def _non_finite(self, index: int) -> tuple[str, list[str]] | None:
        """An infinitive or a gerund, and the pronouns on it."""
        form = self._view.form(index)
        for stem, clitics in ((form, []), *cuts(form)):
            for verb in dict.fromkeys((stem, unaccented(stem))):
                is_gerund = verb.endswith("ndo") and verb != self._lexicon.word_list.lemma(verb)
                if is_gerund or self._verbs.is_infinitive(verb):
                    return verb, clitics
        return None

    def _command(self, verb: _Verb) -> Use | None:
        """An affirmative one. A negative one is a subjunctive like any other."""
        view, index, form = self._view, verb.finite, self._view.form(verb.finite)
        before = view.form(index - 1)
        if not (view.is_mark(index - 1) or before in self._words["before_commands"]):
            return None
        if self._non_finite(index):
            return None
        cues = view.cues(*verb.chain)
        is_commanded = cues["command"] > max(_LINKED, cues["verb"], cues["other verb"])
        is_possible = (
            view.is_verb(index) and view.lead(verb.chain, ["command"], ["verb", "other verb"]) > 0
        )
        for person, (stem, clitics) in (
            (person, cut) for cut in ((form, []), *cuts(form)) for person in (_USTED, _TU)
        ):
            if not (analysis := self._imperative(stem, clitics, person)):
                continue
            is_stated = any(
                one.tense not in (IMPERATIVE, SUBJUNCTIVE) for one in self._verbs.analyses(form)
            )
            is_plain = not is_stated and self._is_only_a_verb(index, clitics, person)
            if is_commanded or is_possible or is_plain:
                other = _TU + _USTED - person
                new = self._verbs.conjugate(analysis._replace(cell=other - 1))
                new = new and attach(new, self._turn(clitics, person, is_reflexive=True))
                return self._change(verb, person, new, _LIKELY if is_commanded or is_plain else 0.6)
        return None

    def _imperative(self, stem: str, clitics: list[str], person: int) -> VerbForm | None:
        view = self._view
        spellings = (stem, unaccented(stem), stem[:-1] + {"e": "é", "a": "á"}.get(stem[-1], ""))
        if clitics[:1] == ["te" if person == _USTED else "se"] and len(clitics) == 1:
            return None
        for spelling in spellings if clitics else spellings[:1]:
            found = self._verbs.in_cell(spelling, person - 1, imperative=True)
            found = [one for one in found if self._lexicon.knows(one.infinitive)]
            found = [one for one in found if one.infinitive not in self._words["never_commands"]]
            if found and attach(spelling, clitics) == stem + "".join(clitics):
                is_going = spelling == "ve" and (
                    clitics == ["te"] or " ve a" in f" {view.text.lower()}"
                )
                return next(
                    (one for one in found if (one.infinitive == "ir") == is_going), found[0]
                )
        return None

    def _is_only_a_verb(self, index: int, clitics: list[str], person: int) -> bool:
        view, form = self._view, self._view.form(index)
        if form in self._words["interjections"] or not view.is_mark(index - 1):
            return False
        lemma = self._lexicon.word_list.lemma(form)
        is_verb = self._verbs.is_infinitive(lemma) or (
            bool(clitics) and not self._lexicon.knows(form)
        )
        return is_verb and (bool(clitics) or person == _USTED)

    def _familiar(self, verb: _Verb) -> Use | None:
        view, form = self._view, self._view.form(verb.finite)
        analyses = self._verbs.in_cell(form, _TU)
        analyses = [one for one in analyses if self._lexicon.knows(one.infinitive)]
        if not analyses:
            return None
        lemma = self._lexicon.word_list.lemma(form)
        is_verb = self._verbs.is_infinitive(lemma)
        others = {one.infinitive for one in self._verbs.analyses(form) if one.cell != _TU}
        if lemma in others and all(one.infinitive != lemma for one in analyses):
            return None  # "asiste" is seldom a form of "asir"
        cues = view.cues(*verb.chain)
        is_linked = cues["verb"] + cues["command"] > _LINKED
        follows_pronoun = view.form(verb.finite - 1) in ("tú", "te", "me", "nos", "le", "lo")
        is_tagged = view.is_verb(verb.finite) and view.feature(verb.finite, "VerbForm") != "Part"
        opens = verb.start == 0 or view.form(verb.start - 1) in (
            *self._words["before_verbs"],
            "qué",
        )
        signs = is_verb + is_linked + follows_pronoun + is_tagged + opens
        if signs + ("subject" in view.english.present) * (1 if opens else 1 / 2) < 2:
            return None
        return self._change(verb, _TU, self._verbs.conjugate(analyses[0]._replace(cell=_USTED)))

    def _polite(self, verb: _Verb) -> Use | None:
        view, index = self._view, verb.finite
        analyses = self._verbs.in_cell(view.form(index), _USTED)
        clitics = [view.form(at) for at in range(verb.start, index)]
        if not analyses or "te" in clitics or self._is_experienced(verb.start, index):
            return None
        before = view.skip(verb.start - 1, lambda at: view.form(at) in self._words["adverbs"], -1)
        is_named = view.form(before) == "usted" and not self._is_governed(before)
        is_named |= "usted" in (view.form(index + 1), view.form(verb.chain.stop))
        lead = view.lead(verb.chain, ["verb", "command"], ["other verb"])
        if not is_named:
            cues = view.cues(verb.start - 1, *range(verb.start, verb.chain.stop))
            is_linked = cues["verb"] + cues["command"] + cues["subject"] > _LINKED
            is_general = clitics == ["se"] and analyses[0].infinitive in self._words["general"]
            has_subject = "verb" in view.english.present
            is_possible = has_subject or any(one.tense == SUBJUNCTIVE for one in analyses)
            if lead <= 0 or is_general or not is_possible or not (is_linked or view.is_verb(index)):
                return None
            if self._has_other_subject(before, index) and cues["verb"] < 1:
                return None
        is_subjunctive = view.form(before + 1) == "no" or view.form(before) == "que"
        wanted = [
            one for one in analyses if is_subjunctive and one.infinitive == view.word(index).lemma
        ]
        new = self._verbs.conjugate((wanted or analyses)[0]._replace(cell=_TU))
        return self._change(verb, _USTED, new, 1.0 if is_named else (1 + lead) / 2 * _LIKELY)

    def _has_other_subject(self, before: int, verb: int) -> bool:
        view = self._view
        if view.form(verb) in self._words["impersonal_verbs"]:
            return True
        subjects = view.children(verb, "nsubj")
        is_noun = before in subjects and view.upos(before) in ("NOUN", "PROPN")
        return is_noun or view.form(before) in self._words["subjects"]

    def _is_experienced(self, start: int, verb: int) -> bool:
        """As in "le gusta", where the English subject is the Spanish object."""
        view, lemma = self._view, self._lexicon.word_list.lemma
        forms = [view.form(at) for at in range(verb, self._chain_end(verb))]
        verbs = {one.infinitive for form in forms for one in self._verbs.analyses(form)}
        clitics = [view.form(at) for at in range(start, verb)]
        is_dative = bool({*verbs, *map(lemma, forms)} & self._words["dative_verbs"])
        return "le" in clitics and (is_dative or "se" in clitics)

    def _is_governed(self, index: int) -> bool:
        before = self._view.form(index - 1)
        return before in self._words["prepositions"] and before not in ("según", "entre")

    def _change(self, verb: _Verb, person: int, new: str | None, certainty: float = 1.0) -> Use:
        view = self._view
        register: Register = "informal" if person == _TU else "formal"
        self._taken.add(verb.finite)
        if new is None:
            return view.use(verb.finite, register, None, certainty)
        rewrite = Rewrite(view, {verb.finite: new})
        before = range(verb.start, verb.finite)
        clitics = self._turn([view.form(at) for at in before], person, is_reflexive=True)
        rewrite.forms |= dict(zip(before, clitics, strict=True))
        self._taken.update(before)
        return view.use(verb.finite, register, rewrite, certainty)

    def _turn(self, clitics: list[str], person: int, *, is_reflexive: bool) -> list[str]:
        """The pronouns, with the listener's in the other register."""
        if person == _TU:
            is_double = len(clitics) > 1 and clitics[-1][0] == "l"
            return [
                ("se" if is_reflexive or is_double else "le") if c == "te" else c for c in clitics
            ]
        return ["te" if one == "se" and at == 0 else one for at, one in enumerate(clitics)]

    def _is_listeners(self, index: int) -> bool:
        """Whether the listener is the subject of an infinitive or a gerund."""
        view = self._view
        finite = max((at for at in self._listeners if at < index), default=None)
        if finite is not None and index < self._chain_end(finite):
            return self._listeners[finite]
        cues = view.cues(index)
        if max(cues["verb"], cues["other verb"], cues["object"]) > _LINKED:
            return cues["verb"] > max(cues["other verb"], cues["object"])
        return self._listeners.get(finite, False) if finite is not None else False

    def _pronoun_use(self, index: int) -> Use | None:
        view, form = self._view, self._view.form(index)
        following = view.form(index + 1)
        if form in _TO_USTED:
            is_self = following in _SAME and form != "tú" and self._is_listeners(index)
            new = ("consigo" if form == "contigo" else "sí") if is_self else _TO_USTED[form]
            return view.use(index, "informal", Rewrite(view, {index: new}))
        if form == "te" and not view.is_mark(index + 1):
            verb = view.skip(index, lambda at: view.form(at) in _CLITICS)
            clitics = [view.form(at) for at in range(index, verb)]
            new = self._turn(clitics, _TU, is_reflexive=False)[0]
            return view.use(index, "informal", Rewrite(view, {index: new}))
        if form == "usted" and view.form(index - 1) == "con":
            rewrite = Rewrite(view, {})
            rewrite.join(index - 1, index, "contigo")
            return view.use(index, "formal", rewrite)
        if form == "usted":
            new = view.written(index, "ti" if self._is_governed(index) else "tú")
            return view.use(index, "formal", Rewrite(view, {}).put(index, index, new))
        if (parts := self._non_finite(index)) and parts[1]:
            return self._enclitic_use(index, *parts)
        new_form, lead = self._third_person(index)
        certainty = (1 + lead) / 2 * _LIKELY
        return (
            view.use(index, "formal", Rewrite(view, {index: new_form}), certainty)
            if lead > 0
            else None
        )

    def _third_person(self, index: int) -> tuple[str, float]:
        """A word's familiar form, and how far the English speaks for that."""
        view, form = self._view, self._view.form(index)
        if form in _TO_TU:
            lead = view.lead([index, index + 1], ["owner"], ["other owner"])
            is_unmarked = not view.english.present & {"owner", "other owner"}
            return _TO_TU[form], 0.2 if is_unmarked and self._is_listeners(index) else lead
        if form in ("sí", "consigo") and view.form(index + 1) in _SAME:
            return "ti" if form == "sí" else "contigo", float(self._is_listeners(index))
        verb = view.skip(index, lambda at: view.form(at) in _CLITICS)
        is_double = form == "se" and view.form(index + 1) in ("lo", "la", "los", "las")
        is_finite = bool(self._verbs.analyses(view.form(verb))) and view.is_verb(verb)
        if not (form == "le" or (is_finite and (form in _THIRD or is_double))):
            return form, 0.0
        chain = [index, *range(verb, self._chain_end(verb))]
        if self._is_experienced(index - (view.form(index - 1) == "se"), verb):
            return "te", view.lead(
                chain, ["verb", "subject", "object"], ["other object", "other subject"]
            )
        if view.form(verb) == "que" or (form != "le" and view.cues(*chain)["object"] < _LINKED):
            return form, 0.0
        return "te", view.lead(chain, ["object"], ["other object"])

    def _enclitic_use(self, index: int, verb: str, clitics: list[str]) -> Use | None:
        view, is_own = self._view, self._is_listeners(index)
        if "te" in clitics:
            new = attach(verb, self._turn(clitics, _TU, is_reflexive=is_own))
            return view.use(index, "informal", Rewrite(view, {index: new}))
        lead = view.lead([index], ["object"], ["other object"])
        is_object = clitics[0] in _THIRD or (clitics[0] == "se" and len(clitics) > 1)
        is_linked = clitics[0] == "le" or view.cues(index)["object"] > _LINKED
        is_meant = (
            is_object
            and is_linked
            and (
                lead > 0 or (lead == 0 and clitics[0] == "le" and "subject" in view.english.present)
            )
        )
        if not (is_own and clitics[0] == "se") and (is_own or not is_meant):
            return None
        new = attach(verb, ["te", *clitics[1:]])
        return view.use(index, "formal", Rewrite(view, {index: new}), _LIKELY * _LIKELY)
