"""Finding Spanish verbs and their pronouns, where a tagger takes many of them for nouns."""

from collections.abc import Iterator
from typing import NamedTuple

from docdecoder.analysis.alignment.aligner import Aligner
from docdecoder.analysis.syntax import Word
from docdecoder.languages.address.wording import LINKED, Wording
from docdecoder.languages.es.stress import accented, attach, cuts, unaccented
from docdecoder.languages.inflection.conjugation import IMPERATIVE, VerbForm
from docdecoder.languages.romance.lexicon import RomanceLexicon

ARTICLES = ("lo", "la", "los", "las")  # or pronouns
CLITICS = frozenset(["me", "te", "se", "nos", "os", "le", "les", *ARTICLES])
_UNSEEN = 1e-7  # a share of the aligner's corpus, below that of any word in it


class VerbGroup(NamedTuple):
    """A finite verb with its pronouns and the infinitives, participles and gerunds after it."""

    start: int  # of the pronouns before it
    chain: range
    analyses: list[VerbForm]  # all of one infinitive
    proclitics: list[str]
    enclitics: list[str]  # written onto a command

    @property
    def finite(self) -> int:
        return self.chain.start

    @property
    def infinitive(self) -> str:
        return self.analyses[0].infinitive


class VerbFinder:
    def __init__(self, view: Wording, lexicon: RomanceLexicon, aligner: Aligner) -> None:
        self._view, self._lexicon, self._aligner = view, lexicon, aligner
        self._verbs, self._words = lexicon.verbs, lexicon.words

    def groups(self) -> list[VerbGroup]:
        view = self._view
        found: list[VerbGroup] = []
        for index in range(len(view)):
            is_chained = bool(found) and index in found[-1].chain
            if is_chained or not (readings := list(self._readings(index))):
                continue
            follows_verb = bool(found) and index == found[-1].chain.stop
            if not self._is_verb(index, follows_verb=follows_verb):
                continue
            infinitive = self._likeliest(index, [one.infinitive for one, _ in readings])
            own = [pair for pair in readings if pair[0].infinitive == infinitive]
            enclitics = own[0][1]
            start = view.skip(index - 1, lambda at: view.form(at) in CLITICS, -1) + 1
            found.append(
                VerbGroup(
                    start,
                    range(index, self._chain_end(index)),
                    [one for one, clitics in own if clitics == enclitics],
                    view.forms[start:index],
                    enclitics,
                )
            )
        return found

    def main(self, verb: VerbGroup) -> int:
        """The group's first verb that is no auxiliary of the next."""
        for at in verb.chain[:-1]:
            is_verb = at == verb.finite or self.non_finite(at)
            lemma = verb.infinitive if at == verb.finite else self.infinitive(at)
            if is_verb and lemma not in self._words["auxiliary_verbs"]:
                return at
        return verb.chain[-1]

    def non_finite(self, index: int) -> tuple[str, list[str]] | None:
        """An infinitive or a gerund, and the pronouns on it."""
        form, word_list = self._view.form(index), self._lexicon.word_list
        for stem, clitics in ((form, []), *cuts(form)):
            for verb in dict.fromkeys((stem, unaccented(stem))):
                is_gerund = verb.endswith("ndo") and verb != word_list.lemma(verb)
                is_gerund &= not self._verbs.analyses(verb)  # "recomiendo"
                is_unlisted = bool(clitics) and verb.endswith("r") and word_list.lemma(form) == verb
                if is_gerund or is_unlisted or self._verbs.is_infinitive(verb):
                    return verb, clitics
        return None

    def infinitive(self, index: int) -> str:
        """Of an infinitive, a gerund or a participle."""
        form = (self.non_finite(index) or (self._view.form(index),))[0]
        known = (one.infinitive for one in self._verbs.all_analyses(form))
        return form if form.endswith("r") else next(known, self._lexicon.word_list.lemma(form))

    def _readings(self, index: int) -> Iterator[tuple[VerbForm, list[str]]]:
        """As a finite verb, each with the pronouns that it would end in."""
        form = self._view.form(index)
        if form in CLITICS or self.non_finite(index):
            return
        found: list[tuple[VerbForm, list[str]]] = [(one, []) for one in self._verbs.analyses(form)]
        for stem, clitics in cuts(form):
            stressed = stem[:-2] + accented(stem[-2:])  # "dé" and "mantén"
            for verb in dict.fromkeys((stem, unaccented(stem), stressed)):
                commands = [one for one in self._verbs.analyses(verb) if one.tense == IMPERATIVE]
                if commands and attach(verb, clitics) == form:
                    # "-te" alone is the reflexive of tú, and "-se" that of usted.
                    wrong = {"te": 1, "se": 0}.get("".join(clitics))
                    found += [(one, clitics) for one in commands if one.cell != wrong]
        yield from (pair for pair in found if self._lexicon.knows(pair[0].infinitive))

    def _likeliest(self, index: int, infinitives: list[str]) -> str:
        """The commoner verb, and the one that fits the English: "viste" is "saw" or "dresses"."""
        view, infinitives = self._view, list(dict.fromkeys(infinitives))
        if view.form(index) in ("ve", "vete"):
            is_going = view.form(index) == "vete" or view.form(index + 1) in ("a", "al", "hacia")
            return "ir" if is_going else "ver"
        if len(infinitives) == 1:
            return infinitives[0]
        words = [Word(one, 0, 0, one, "VERB") for one in infinitives]
        scores = self._aligner.frequencies(words, "target") + _UNSEEN
        if lemma := view.english_lemma(index):
            scores *= 1 + self._aligner.affinities([Word(lemma, 0, 0, lemma, "VERB")], words)[0]
        return infinitives[int(scores.argmax())]

    def _is_verb(self, index: int, *, follows_verb: bool) -> bool:
        view, form, before = self._view, self._view.form(index), self._view.form(index - 1)
        if form in self._words["prepositions"] | self._words["seldom_verbs"]:
            return form == "fuera" and before in ("que", "si", "usted") and view.is_verb(index)
        if before in CLITICS and before not in ARTICLES:
            return True
        if view.is_name(index) or before in self._words["prepositions"] - {"según"}:
            return False
        cues = view.cues(index)
        is_linked = cues["verb"] + cues["command"] > max(LINKED, cues["noun"])
        is_only_a_verb = self._lexicon.word_list.lemma(form).endswith("r")
        is_tagged = view.is_verb(index) and view.feature(index, "VerbForm") != "Part"
        if not is_only_a_verb and view.is_label(index):
            return False
        if before in self._lexicon.determiners and before not in self._words["before_verbs"]:
            is_pronoun = view.upos(index - 1) != "DET" and before in ARTICLES
            return is_tagged + is_only_a_verb + is_linked + is_pronoun >= 2
        if follows_verb:
            return is_tagged and is_only_a_verb
        is_opened = before in ("tú", "usted", *self._words["before_verbs"])
        is_opened |= before == "qué" and is_only_a_verb
        may_open = view.is_mark(index - 1) or before in ("que", *self._words["before_commands"])
        signs = is_tagged + is_only_a_verb + is_linked + is_opened + (may_open or is_opened)
        is_addressed = bool(view.english.present & {"verb", "command", "owner"})
        return signs + is_tagged - (cues["noun"] > 1 / 2) - (not (is_tagged or is_addressed)) >= 2

    def _chain_end(self, finite: int) -> int:
        view, last = self._view, finite
        while True:
            at = view.skip(last + 1, lambda at: view.form(at) in self._words["adverbs"])
            at += view.form(at) == "usted"
            at += view.form(at) in ("a", "de", "que", "en")
            is_perfect = view.form(last) in self._words["have"] and view.form(at).endswith(
                ("ado", "ido", "ído", "to", "cho")
            )
            if not (self.non_finite(at) or is_perfect):
                return last + 1
            last = at
