"""Spanish tú and usted. Usted's words are the third person's, so the English has to tell."""

from collections.abc import Iterator, Sequence

from docdecoder.core.formality import Register
from docdecoder.languages.address.wording import LINKED, Cue, FindUses, Use, Wording
from docdecoder.languages.base import Language
from docdecoder.languages.es.stress import attach, unaccented
from docdecoder.languages.es.verb_groups import ARTICLES, CLITICS, VerbFinder, VerbGroup
from docdecoder.languages.forms import Gender
from docdecoder.languages.inflection.conjugation import IMPERATIVE, SUBJUNCTIVE, VerbForm
from docdecoder.languages.inflection.rewrite import Rewrite
from docdecoder.languages.inflection.rules import UserForms
from docdecoder.languages.inflection.view import QUOTES
from docdecoder.languages.registry import load_aligner
from docdecoder.languages.romance.lexicon import RomanceLexicon

_TU, _USTED, _VOSOTROS, _USTEDES = 1, 2, 4, 5  # cells of a tense; a command's is one less
_THIRD = ("le", "lo", "la")
_YOURS = ("uyo", "uya", "uyos", "uyas")
_TO_USTED = {"tú": "usted", "ti": "usted", "tí": "usted", "contigo": "con usted", "tu": "su"}
_TO_USTED |= {"tus": "sus", **{f"t{end}": f"s{end}" for end in _YOURS}}
_TO_TU = {"su": "tu", "sus": "tus", **{f"s{end}": f"t{end}" for end in _YOURS}}
_PLURAL_ADDRESS = ("ustedes", "vosotros", "vosotras", "os", "vuestro", "vuestra", "vuestros")
_TU_ENDINGS = ("s", "ste")
_VERBS: tuple[Cue, ...] = ("verb", "command", "other verb")
_DIRECT_OBJECTS = {None: ("lo", "la"), "Masc": ("lo", "lo"), "Fem": ("la", "la")}
_SAME = ("mismo", "misma")
_LIKELY = 0.9
_SLIGHT = 0.2  # a lead that only just makes an edit


def load_address(language: Language) -> FindUses:
    lexicon, aligner = RomanceLexicon(language, UserForms()), load_aligner(language.code)

    def find(view: Wording) -> Iterator[Use]:
        return _Address(view, lexicon, VerbFinder(view, lexicon, aligner)).uses()

    return lambda *both: find(Wording(*both))


def _in_cell(verb: VerbGroup, person: int) -> VerbForm | None:
    stated = (one for one in verb.analyses if one.tense != IMPERATIVE)
    return next((one for one in stated if one.cell == person), None)


def _is_subjunctive(verb: VerbGroup) -> bool:
    return any(one.tense == SUBJUNCTIVE and one.cell == _USTED for one in verb.analyses)


class _Address:
    def __init__(self, view: Wording, lexicon: RomanceLexicon, finder: VerbFinder) -> None:
        self._view, self._lexicon, self._finder = view, lexicon, finder
        self._words = lexicon.words
        self._groups = finder.groups()
        self._taken: set[int] = set()
        self._listeners: set[int] = set()  # finite verbs whose subject is the listener
        self._may_be_usted = "usted" in view.forms or not self._has_other_address()

    def uses(self) -> Iterator[Use]:
        view = self._view
        if any(map(self._is_voseo, range(len(view)))):
            return
        for verb in self._groups:
            if use := self._command(verb) or self._familiar(verb) or self._polite(verb):
                yield use
        if not self._listeners and any(map(self._is_ustedes, self._groups)):
            self._may_be_usted = "usted" in view.forms
        for index in range(len(view)):
            if index not in self._taken and (use := self._pronoun_use(index)):
                yield use

    def _is_voseo(self, index: int) -> bool:
        """The pronoun "vos", or its verb: "sos", "tenés" and "mirá" are in no table."""
        form, verbs, words = self._view.form(index), self._lexicon.verbs, self._lexicon.word_list
        if form in ("vos", "sos"):
            return not self._view.is_name(index)
        stem = form.removesuffix("s")
        is_noun = form in words and words.lemma(form) == form  # "mamá"
        if not stem.endswith(("á", "é", "í")) or is_noun or self._view.is_name(index):
            return False
        is_other = any(one.cell != _VOSOTROS for one in verbs.analyses(form))
        return not is_other and verbs.is_infinitive(f"{unaccented(stem)}r")

    def _is_unknown_verb(self, index: int) -> bool:
        """One of tú's that the tables lack, and that would be left behind."""
        view, form = self._view, self._view.form(index)
        is_known = self._lexicon.verbs.all_analyses(form) or self._finder.non_finite(index)
        is_listeners = view.is_verb(index) and view.cues(index)["verb"] > 1 / 2
        is_second = view.word(index).feats.get("Person") == "2"
        return form.endswith(_TU_ENDINGS) and is_listeners and is_second and not is_known

    def _has_other_address(self) -> bool:
        """Whether "you" is plainly tú, a plural or "uno", so that third persons are just that."""
        view = self._view
        if any(form in ("te", *_TO_USTED, *_PLURAL_ADDRESS) for form in view.forms):
            return True
        for verb in self._groups:
            is_one = view.form(self._before(verb)) == "uno" or (
                view.form(verb.finite + 1) == "uno" and view.relation(verb.finite + 1) == "nsubj"
            )
            is_second = _in_cell(verb, _TU) or _in_cell(verb, _VOSOTROS)
            if is_one or (is_second and view.is_verb(verb.finite)):
                return True
        return False

    def _is_ustedes(self, verb: VerbGroup) -> bool:
        view = self._view
        if not _in_cell(verb, _USTEDES) or {*verb.proclitics} & {"le", "se"}:
            return False
        has_subject = any(view.children(at, "nsubj") for at in self._heads(verb))
        is_linked = view.cues(verb.finite)["verb"] > 1 / 2
        return is_linked and not has_subject and verb.infinitive not in ("ser", "estar")

    def _before(self, verb: VerbGroup) -> int:
        """Where a subject before the verb would end."""
        view = self._view
        return view.skip(verb.start - 1, lambda at: view.form(at) in self._words["adverbs"], -1)

    def _command(self, verb: VerbGroup) -> Use | None:
        """An affirmative one. A negative one is a subjunctive like any other."""
        view, index, before = self._view, verb.finite, self._view.form(verb.finite - 1)
        command = next(
            (one for one in verb.analyses if one.tense == IMPERATIVE and one.cell < _USTED), None
        )
        if command is None or verb.proclitics or verb.infinitive in self._words["never_commands"]:
            return None
        person, cues = command.cell + 1, view.cues(*verb.chain)
        is_commanded = cues["command"] > max(LINKED, cues["verb"], cues["other verb"])
        opens = view.is_mark(index - 1) or before in self._words["before_commands"]
        is_bound = before in ("que", "nunca", "jamás", *self._words["before_verbs"])
        if (is_bound and not verb.enclitics) or not (opens or is_commanded or view.is_verb(index)):
            return None
        if not (opens or is_commanded or verb.enclitics):
            return None
        # No subjunctive opens a main clause, but tú's command is also the third person.
        is_plain = bool(verb.enclitics) or (person == _USTED and view.is_mark(index - 1))
        is_plain &= view.form(index) not in self._words["interjections"]
        is_plain &= cues["noun"] < 1 / 2 or view.is_verb(index)
        is_subordinate = "que" in view.forms[:index] and not verb.enclitics
        is_stated = cues["other verb"] + cues["verb"] * is_subordinate > 1 / 2
        is_plain &= view.is_initial(index) or not is_stated or view.form(index + 1) in ("su", "sus")
        is_possible = (
            view.is_verb(index)
            and view.lead(verb.chain, ["command"], ["verb", "other verb"]) > 0
            and not self._has_subject(verb)
        )
        if not (is_commanded or is_plain or is_possible):
            return None
        new = self._lexicon.verbs.conjugate(command._replace(cell=1 - command.cell))
        new = new and attach(new, self._reflexives(verb.enclitics, verb.infinitive, person))
        return self._change(verb, person, new, _LIKELY if is_commanded or is_plain else 0.6)

    def _familiar(self, verb: VerbGroup) -> Use | None:
        if not (analysis := _in_cell(verb, _TU)):
            return None
        return self._change(
            verb, _TU, self._lexicon.verbs.conjugate(analysis._replace(cell=_USTED))
        )

    def _polite(self, verb: VerbGroup) -> Use | None:
        view, before = self._view, self._before(verb)
        analysis = _in_cell(verb, _USTED)
        if not analysis or "te" in verb.proclitics or self._is_experienced(verb):
            return None
        is_named = view.form(before) == "usted" and not self._is_governed(before)
        is_named |= "usted" in (view.form(verb.finite + 1), view.form(verb.chain.stop))
        certainty = 1.0 if is_named else self._is_unnamed_usted(verb, analysis) * _LIKELY
        new = self._lexicon.verbs.conjugate(analysis._replace(cell=_TU))
        return self._change(verb, _USTED, new, certainty) if certainty else None

    def _is_unnamed_usted(self, verb: VerbGroup, analysis: VerbForm) -> float:
        """How sure it is that a verb in the third person has the listener for its subject."""
        view = self._view
        if not self._may_be_usted or self._has_subject(verb) or self._shares_subject(verb):
            return 0.0
        is_negative = view.form(verb.start - 1) == "no" and view.is_mark(verb.start - 2)
        if is_negative and analysis.tense == SUBJUNCTIVE and "command" in view.english.present:
            return 1.0
        if self._is_impersonal(verb):
            return 0.0
        # The aligner often links the English verb to a word beside it, as in "se da cuenta".
        is_bare = not any(view.cues(*verb.chain)[cue] > LINKED for cue in _VERBS)
        around = range(verb.start - 1, verb.chain.stop + is_bare)
        cues, is_asked = view.cues(*around), view.is_asked(verb.finite)
        is_linked = cues["verb"] + cues["command"] + cues["subject"] > LINKED
        lead = view.lead(around if is_bare else verb.chain, ["verb", "command"], ["other verb"])
        is_opinion = is_asked and view.cues(verb.finite)["owner"] > 1 / 2  # "your thoughts?"
        is_implied = self._is_only_answerer(verb) or self._has_no_rival(verb)
        if is_opinion or is_implied or cues["reflexive"] > LINKED:
            is_linked, lead = True, max(lead, 1 / 2)
        elif "verb" not in view.english.present and analysis.tense != SUBJUNCTIVE:
            lead *= is_linked and (is_asked or bool(verb.proclitics))
        is_unexplained = view.is_verb(verb.finite) and view.cues(verb.finite)["noun"] < 1 / 2
        return (1 + lead) / 2 if lead > 0 and (is_linked or is_unexplained) else 0.0

    def _shares_subject(self, verb: VerbGroup) -> bool:
        """As "pague" does in "alguien que decida y que pague", whatever the English has."""
        view, earlier = self._view, self._group_before(verb.finite)
        joint = verb.start - 1 - (view.form(verb.start - 1) == "que")
        return (
            earlier is not None
            and earlier.finite not in self._listeners
            and view.form(earlier.start - 1) == "que"
            and view.form(joint) in ("y", "o")
            and all(_is_subjunctive(one) for one in (earlier, verb))
        )

    def _has_no_rival(self, verb: VerbGroup) -> bool:
        """Whether it goes on from the listener's verb, or the English has no third subject."""
        view, earlier = self._view, self._group_before(verb.finite)
        if _in_cell(verb, 0) or "se" in verb.proclitics or not view.is_verb(verb.finite):
            return False  # it may be the speaker's, or nobody's
        if (
            earlier
            and earlier.finite in self._listeners
            and view.form(verb.start - 1) in ("y", "o")
        ):
            return view.cues(*verb.chain)["other verb"] < LINKED
        has_subject = any(view.children(at, "nsubj", "csubj") for at in self._heads(verb))
        is_alone = "third subject" not in view.english.present and not has_subject
        rest = range(verb.finite, view.skip(verb.finite, lambda at: not view.is_mark(at)))
        is_owner = any(view.cues(at)["owner"] > 1 / 2 for at in rest)
        return is_alone and is_owner and verb.infinitive not in ("ser", "estar", "hacer")

    def _is_only_answerer(self, verb: VerbGroup) -> bool:
        """Whether the English asks "did you", and this is the question's one verb for that."""
        view = self._view
        rest = (one for one in self._groups if one != verb)
        return (
            "asked" in view.english.present
            and view.form(verb.start - 1) == "¿"
            and not any(view.cues(*one.chain)["verb"] > LINKED for one in rest)
        )

    def _has_subject(self, verb: VerbGroup) -> bool:
        """One before the verb. The parser takes too many objects after it for subjects."""
        view, before = self._view, self._before(verb)
        pronouns = self._words["subjects"] - {"usted", "tú"} | self._words["other_subjects"]
        if view.form(before) in pronouns or (view.form(before - 1), view.upos(before)) == (
            "lo",
            "ADJ",
        ):
            return not self._is_governed(before)
        subjects = (at for head in self._heads(verb) for at in view.children(head, "nsubj"))
        return any(
            at < verb.finite
            and view.upos(at) in ("NOUN", "PROPN")
            and view.cues(at)["noun"] < view.cues(at)["noun subject"] + 1 / 2
            and not any(view.find((",", "qué", "cuánto", "cuánta"), at - 1, verb.finite))
            for at in subjects
        )

    def _heads(self, verb: VerbGroup) -> list[int]:
        """The words on which the parser may hang the verb's subject."""
        is_helper = self._view.relation(verb.finite) in ("aux", "cop")
        return [*verb.chain, *([self._view.head(verb.finite)] if is_helper else [])]

    def _is_impersonal(self, verb: VerbGroup) -> bool:
        """As in "se escribe así", "es necesario" and "hace falta"."""
        view, main = self._view, self._main(verb)
        cues = view.cues(*verb.chain)
        if "se" in verb.proclitics and verb.proclitics[-1] not in ARTICLES:
            is_parsed_so = view.word(verb.start).deprel in ("expl:pv", "obj", "iobj")
            is_parsed_so &= not any(view.children(at, "nsubj", "obj", "ccomp") for at in verb.chain)
            is_listed = main in self._words["pronominal_verbs"]
            is_continued = bool(self._listeners) and cues["verb"] > max(1 / 2, cues["other verb"])
            is_event = verb.infinitive == "haber" or verb.analyses[0].tense in ("past", "future")
            is_continued |= is_event and cues["verb"] > 1 / 2  # a general truth is in the present
            return not (is_listed or is_parsed_so or is_continued or cues["reflexive"] > LINKED)
        if verb.infinitive in self._words["impersonal_verbs"] or main == "haber":
            return True
        after = view.skip(verb.chain.stop, lambda at: view.form(at) in self._words["adverbs"])
        if main in ("ser", "estar"):
            has_clause = view.form(after + 1) == "que" and verb != self._groups[-1]
            has_clause &= view.cues(*verb.chain, after)["copula"] < LINKED
            has_clause |= bool(self._finder.non_finite(after + 1))
            if view.form(after) in ("que", "lo") or (has_clause and view.upos(after) != "NOUN"):
                return True
        if main == "ser":
            return "copula" not in view.english.present or view.form(verb.start - 1) == "cuál"
        is_obliged = verb.infinitive == "haber" and view.form(verb.finite + 1) == "que"
        is_obliged |= verb.infinitive == "tocar" and len(verb.chain) > 1
        return is_obliged or (main == "hacer" and view.form(after) == "falta")

    def _main(self, verb: VerbGroup) -> str:
        main = self._finder.main(verb)
        return verb.infinitive if main == verb.finite else self._finder.infinitive(main)

    def _is_experienced(self, verb: VerbGroup) -> bool:
        """As in "le gusta" and "le han visto", where the English subject is the Spanish object."""
        if not {*verb.proclitics} & {"le", "les", "os", "te"}:
            is_felt = self._main(verb) in ("gustar", "encantar", "parecer", "interesar")
            is_felt &= bool({*verb.proclitics} & {"me", "nos"}) and "usted" not in self._view.forms
            return is_felt or verb.proclitics[:2] in (["se", "me"], ["se", "nos"])
        cues, main = self._view.cues(*verb.chain), self._main(verb)
        is_passive = cues["copula"] > LINKED and main not in ("ser", "estar")
        is_listed = main in self._words["experienced_verbs"] and (
            cues["other object"] < 1 / 2 or main in ("gustar", "encantar")
        )
        return is_listed or is_passive or verb.proclitics[0] == "se"

    def _reflexives(self, clitics: list[str], verb: str, person: int) -> list[str]:
        """The pronouns of a verb whose subject is the listener, in the other register."""
        if person == _TU:
            return ["se" if one == "te" else one for one in clitics]
        is_others = len(clitics) > 1 and verb not in self._words["pronominal_verbs"] - {"dar"}
        is_own = clitics[:1] == ["se"] and not is_others  # unlike that of "se lo dice"
        return ["te", *clitics[1:]] if is_own else clitics

    def _is_governed(self, index: int) -> bool:
        before = self._view.form(index - 1)
        return before in self._words["prepositions"] and before not in ("según", "entre")

    def _change(self, verb: VerbGroup, person: int, new: str | None, certainty: float = 1.0) -> Use:
        view = self._view
        register: Register = "informal" if person == _TU else "formal"
        pronouns = range(verb.start, verb.finite)
        self._taken.update((verb.finite, *pronouns))
        self._listeners.add(verb.finite)
        if new is None:
            return view.use(verb.finite, register, None, certainty)
        clitics = self._reflexives(verb.proclitics, self._main(verb), person)
        forms = dict(zip(pronouns, clitics, strict=True))
        return view.use(verb.finite, register, Rewrite(view, forms | {verb.finite: new}), certainty)

    def _group_before(self, index: int) -> VerbGroup | None:
        return next((one for one in reversed(self._groups) if one.finite < index), None)

    def _is_listeners(self, index: int) -> bool:
        """Whether the listener is the subject of an infinitive or a gerund."""
        view, verb = self._view, self._group_before(index)
        cues = view.cues(index)
        if cues["reflexive"] > LINKED:
            return True
        if "reflexive" in view.english.present and cues["verb"] > LINKED:
            return True
        if verb and verb.finite < index < verb.chain.stop and not self._is_experienced(verb):
            is_others = {*verb.proclitics, *verb.enclitics} & {"me", "nos"}  # "déjame ayudarte"
            if verb.finite in self._listeners:
                return not (is_others and verb.infinitive in self._words["causative_verbs"])
            if verb.infinitive != "haber" or view.form(verb.finite + 1) != "que":
                return False
        is_pronominal = self._finder.infinitive(index) in self._words["pronominal_verbs"]
        if cues["object"] > LINKED or cues["verb"] > max(LINKED, cues["other verb"]):
            return cues["verb"] > cues["object"] and (is_pronominal or bool(self._listeners))
        if view.upos(index - 1) in ("NOUN", "PROPN"):  # "oír a su pareja quejarse"
            return False
        if verb and (verb.finite in self._listeners or self._is_experienced(verb)):
            return is_pronominal or "object" not in view.english.present
        # With no subject in sight, "-te" is the listener's own where "-se" is anybody's.
        return is_pronominal and not view.form(index).endswith("se")

    def _is_own_self(self, index: int) -> bool:
        """Whether a "ti mismo" or "sí mismo" is the subject of its own clause."""
        verb = self._group_before(index)
        return verb is not None and verb.finite in self._listeners

    def _pronoun_use(self, index: int) -> Use | None:
        view, form = self._view, self._view.form(index)
        if self._is_unknown_verb(index):
            return view.use(index, "informal", None)
        if form in _TO_USTED:
            is_self = view.form(index + 1) in _SAME and form != "tú" and self._is_own_self(index)
            new = ("consigo" if form == "contigo" else "sí") if is_self else _TO_USTED[form]
            if form == "tu" and index + 1 in self._listeners:  # it has lost its accent
                new = "usted"
            return view.use(index, "informal", Rewrite(view, {index: new}))
        if form == "te" and not view.is_mark(index + 1):
            return self._object_use(index)
        if form == "usted" and view.form(index - 1) == "con":
            rewrite = Rewrite(view, {})
            rewrite.join(index - 1, index, "contigo")
            return view.use(index, "formal", rewrite)
        if form == "usted":
            new = view.written(index, "ti" if self._is_governed(index) else "tú")
            return view.use(index, "formal", Rewrite(view, {}).put(index, index, new))
        if (parts := self._finder.non_finite(index)) and parts[1]:
            return self._enclitic_use(index, *parts)
        new, lead = self._third_person(index) if self._may_be_usted else (form, 0.0)
        rewrite = Rewrite(view, {index: new})
        return view.use(index, "formal", rewrite, (1 + lead) / 2 * _LIKELY) if lead > 0 else None

    def _group_of(self, pronoun: int) -> VerbGroup | None:
        return next((one for one in self._groups if one.start <= pronoun < one.finite), None)

    def _object_use(self, index: int) -> Use:
        """A "te" before a verb that has another subject. Before an unknown one it may be either."""
        view, verb = self._view, self._group_of(index)
        if verb is not None:
            both = self._polite_object(verb.proclitics, self._main(verb), verb.chain)
        elif view.form(view.skip(index, lambda at: view.form(at) in CLITICS)).endswith(_TU_ENDINGS):
            return view.use(index, "informal", None)
        else:
            both = ("se", "se") if view.form(index + 1) in ARTICLES else ("le", "le")
        return self._gendered_use(index, *both)

    def _gendered_use(self, index: int, usual: str, feminine: str) -> Use:
        view = self._view
        use = view.use(index, "informal", Rewrite(view, {index: usual}))
        return use._replace(feminine_edit=Rewrite(view, {index: feminine}).edit())

    def _polite_object(self, clitics: list[str], verb: str, chain: range) -> tuple[str, str]:
        """For anybody, and for a woman. In doubt "le", which courtesy allows for any object."""
        view = self._view
        if clitics[-1] in ARTICLES:
            return "se", "se"
        indirect = self._words["dative_verbs"] | self._words["experienced_verbs"]
        has_object = any(
            at >= chain.stop and view.upos(at) != "ADJ" and not view.children(at, "case")
            for head in chain
            for at in view.children(head, "obj", "ccomp")
        )
        is_direct = verb in self._words["direct_verbs"] or (
            verb not in indirect and view.cues(*chain)["direct object"] > LINKED
        )
        if len(clitics) > 1 or has_object or not is_direct:
            return "le", "le"
        return _DIRECT_OBJECTS[self._shown_gender(chain)]

    def _shown_gender(self, chain: range) -> Gender | None:
        """The listener's, as in "te veo cansada" or "eres famosa"."""
        view = self._view
        copulas = (one.chain for one in self._groups if self._main(one) in ("ser", "estar"))
        for verbs in (chain, *(one for one in copulas if one.start in self._listeners)):
            after = view.skip(verbs.stop, lambda at: view.form(at) in self._words["adverbs"])
            if view.upos(after) == "ADJ" and (
                shown := self._lexicon.adjective(view.form(after))[0]
            ):
                return shown
        return None

    def _third_person(self, index: int) -> tuple[str, float]:
        """A word's familiar form, and how far the English speaks for that."""
        view, form = self._view, self._view.form(index)
        if form in _TO_TU:
            places = [index] if view.cues(index)["owner"] > 1 / 2 else [index, index + 1]
            lead = view.lead(places, ["owner"], ["other owner"])
            is_unmarked = not view.english.present & {"owner", "other owner"}
            before = self._group_before(index)
            is_own = before is not None and before.finite in self._listeners
            is_own = is_unmarked and (is_own or (bool(self._listeners) and self._is_alone()))
            return _TO_TU[form], _SLIGHT if is_own else lead
        if form in ("sí", "consigo") and view.form(index + 1) in _SAME:
            return "ti" if form == "sí" else "contigo", float(self._is_own_self(index))
        verb = self._group_of(index)
        is_double = form == "se" and view.form(index + 1) in ARTICLES
        is_object = form == "le" or is_double or (form in _THIRD and index == (verb or [0])[0])
        if verb is None or not is_object or self._is_doubled(verb.start, verb.chain):
            return form, 0.0
        chain = [index, *verb.chain]
        if form == "le" and self._is_experienced(verb):
            ours: list[Cue] = ["verb", "subject", "object"]
            lead = view.lead(chain, ours, ["other object", "other subject"])
            is_open = view.is_asked(index) and not view.english.present & {"other object"}
            return "te", max(lead, _SLIGHT) if is_open and view.is_mark(index - 1) else lead
        is_direct = is_double or self._main(verb) in self._words["direct_verbs"]
        if form != "le" and view.cues(*chain)["object" if is_direct else "direct object"] < LINKED:
            return form, 0.0
        return "te", self._object_lead(chain)

    def _object_lead(self, chain: Sequence[int]) -> float:
        """Where the English has no object to tell by, "le" is the only other person there is."""
        view = self._view
        lead, cues = view.lead(chain, ["object"], ["other object"]), view.cues(*chain)
        if lead > 0 or cues["other object"] > LINKED or "he or she" in view.english.present:
            return lead
        is_linked = view.cues(chain[0])["subject"] > LINKED or cues["verb"] > LINKED
        is_quoting = not QUOTES.isdisjoint(view.forms[chain[0] :])  # as "le dije" is
        return _SLIGHT * (is_linked or (self._is_alone() and not is_quoting))

    def _is_alone(self) -> bool:
        """Whether the English has the listener, and nobody else whom "le" or "su" could mean."""
        present = self._view.english.present
        return bool(present & {"subject", "owner"}) and not present & {"he or she", "noun subject"}

    def _is_doubled(self, start: int, chain: range) -> bool:
        """Whether a pronoun repeats a noun, as in "le dijo al jefe" and "a Tom le gusta"."""
        view = self._view
        places = [at for at in (start - 3, start - 2, chain.stop) if view.form(at) in ("a", "al")]
        is_noun = any(
            view.form(at + 1) != "usted" and view.upos(at + 1) in ("DET", "NOUN", "PROPN")
            for at in places
        )
        return is_noun and view.cues(start, *chain)["object"] < LINKED

    def _enclitic_use(self, index: int, verb: str, clitics: list[str]) -> Use | None:
        view, is_own, chain = self._view, self._is_listeners(index), range(index, index + 1)
        if "te" in clitics:
            main = index + (verb == "haber")
            infinitive, verbs = self._finder.infinitive(main), range(index, main + 1)
            both = ("se", "se") if is_own else self._polite_object(clitics, infinitive, verbs)
            forms = (attach(verb, [new if c == "te" else c for c in clitics]) for new in both)
            return self._gendered_use(index, *forms)
        is_anybodys = not self._listeners and "hay" in view.forms[:index]  # "hay que esforzarse"
        if is_anybodys and view.cues(index)["object"] < LINKED:
            return None
        if is_own:
            turned = self._reflexives(clitics, self._finder.infinitive(index), _USTED)
        else:
            is_object = clitics[0] in _THIRD or (clitics[0] == "se" and len(clitics) > 1)
            is_linked = clitics[0] == "le" or view.cues(index)["object"] > LINKED
            is_meant = is_object and is_linked and self._object_lead(chain) > 0
            is_meant &= not self._is_doubled(index, chain)
            turned = ["te", *clitics[1:]] if is_meant else clitics
        if turned == clitics or not self._may_be_usted:
            return None
        return view.use(index, "formal", Rewrite(view, {index: attach(verb, turned)}), _LIKELY**2)
