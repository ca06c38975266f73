"""Who speaks each turn and to whom, and what that shows of their genders."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.english.evidence import Clue
from docdecoder.analysis.english.lexicon import FIRST_PERSON, SECOND_PERSON
from docdecoder.analysis.english.phrases import Phrase
from docdecoder.analysis.speech.letters import narration_roles
from docdecoder.analysis.speech.mentions import LABELS, find_mentions
from docdecoder.analysis.speech.network import GENDERS, shipped_network
from docdecoder.analysis.speech.parties import Parties, Role, Roles
from docdecoder.analysis.speech.turns import Turn
from docdecoder.analysis.speech.windows import NAMELESS, Talk, Window
from docdecoder.analysis.syntax import WordRef

_SURE_ENOUGH_TO_TELL = 0.8  # from here on, what a turn reveals holds for its person everywhere
# Of a gender, which is a half with no evidence. Where nothing marks the turns, less says little.
_LEAST_CHANCE, _LEAST_UNMARKED = 0.62, 0.85
_IMPOSSIBLE = 1e-9
_MISREAD = 1e-3  # a factor on the other gender than a turn reveals
# Two factors make up for the novels. Their paragraphs seldom have two speakers, so the network
# may overrule a plain tag. Their excerpts often leave out who is there, as a whole text does not.
_AGAINST_TAG = 0.05
_UNMENTIONED, _SHORT_TEXT = 0.2, 12  # in a text of at most so many sentences

FindClue = Callable[[Referent, WordRef], Clue | None]


class Known(NamedTuple):
    """What a window's roles depend on beside its cues. See `SpeakerNetwork.chances`."""

    priors: np.ndarray
    allowed: np.ndarray


class Conversation:
    """`described` has each "I" and "you" that is meant as a fact, so that its descriptions hold."""

    def __init__(
        self, turns: Sequence[Turn], parties: Parties, clue: FindClue, described: Sequence[Phrase]
    ) -> None:
        self._parties, self._clue = parties, clue
        self._described = {phrase.ref: phrase for phrase in described}
        self.roles = dict(narration_roles([t for t in turns if t.kind == "narration"], parties))
        self.windows: list[tuple[Window, Known]] = []
        for turn, roles in self.roles.items():
            self._tell(turn, roles)
        # Lines come first, since the "I said" beside a quotation is its line's speaker.
        for level in (False, True):
            own = [t for t in turns if t not in self.roles and (t.frame is not None) == level]
            if utterances := list(filter(self._takes_part, own)):
                mentions = find_mentions(utterances, self.roles, parties)
                self._decode(list(Talk(utterances, mentions, parties).windows()))
            for turn in own:
                self.roles.setdefault(turn, Roles(Role(parties.somebody(), 1.0)))

    def _takes_part(self, turn: Turn) -> bool:
        forms = [self._parties.text.node(place).form.lower() for place in turn.words]
        if turn.kind == "aside":
            return not turn.is_nested and not (FIRST_PERSON | SECOND_PERSON).isdisjoint(forms)
        return any(map(str.isalpha, forms))

    def _decode(self, windows: Sequence[Window]) -> None:
        """A window is read again if a turn has since revealed the gender of one of its people."""
        first = [(window, self._known(window)) for window in windows]
        for window, known in first:
            self.roles.update(self._roles(window, known))
        for window in windows:
            for turn in (window.turns[row] for row in window.decided):
                self._tell(turn, self.roles[turn])
            self._tell_vocatives(window)
        for window, known in first:
            if not np.array_equal((again := self._known(window)).priors, known.priors):
                self.roles.update(self._roles(window, again))
        self.windows += first

    def _pronouns(self, turn: Turn) -> Iterator[tuple[int, Referent]]:
        """Each with its role: 0 for the speaker, and 1 for the listener."""
        for phrase in filter(None, map(self._described.get, turn.words)):
            yield int(phrase.words[0] in SECOND_PERSON), self._parties.referents[phrase]

    def _tell(self, turn: Turn, roles: Roles) -> None:
        for number, referent in self._pronouns(turn):
            if (role := roles[number]) and role.confidence >= _SURE_ENOUGH_TO_TELL:
                self._parties.join(referent, role.party)

    def _tell_vocatives(self, window: Window) -> None:
        """The narrator or a label's bearer may have no other clue than being called "sir"."""
        turns = {window.turns[row] for row in window.decided}
        for one in window.mentions:
            listener = self.roles[one.turn].listener if one.turn in turns else None
            if one.kind == "vocative" and one.gender and listener:
                party, confidence, _ = listener
                if confidence >= _SURE_ENOUGH_TO_TELL and self._parties.label(party):
                    clue = Clue(one.evidence, one.gender, confidence)
                    self._parties.evidence.add_clue(party, clue)

    def _revealed(self, turn: Turn) -> Iterator[tuple[int, Clue]]:
        """As by "I am your aunt"."""
        for number, referent in self._pronouns(turn):
            if referent.marked and (clue := self._clue(referent, turn.words[0])):
                yield number, clue

    def _known(self, window: Window) -> Known:
        priors = np.full((len(window.people), len(GENDERS)), 1 / 2, np.float32)
        for row, clue in enumerate(self._clues(window)):
            if clue and clue.gender in GENDERS:
                priors[row] = (1 - clue.confidence) / 2
                priors[row, GENDERS.index(clue.gender)] += clue.confidence
        allowed = np.ones((len(window.turns), 2, *priors.shape), np.float32)
        rows = {turn: row for row, turn in enumerate(window.turns)}
        tagged = {
            tag.speaker.ref: row
            for turn, row in rows.items()
            if (tag := turn.attribution) and tag.verb > turn.words[0]
        }
        for mention, person in zip(window.mentions, window.persons, strict=True):
            if mention.kind in LABELS and mention.turn in rows:
                others = np.arange(len(priors)) != person
                allowed[rows[mention.turn], LABELS.index(mention.kind), others] = _IMPOSSIBLE
            elif mention.word in tagged and mention.gender in GENDERS:
                factors = [1 if one == mention.gender else _AGAINST_TAG for one in GENDERS]
                allowed[tagged[mention.word], 0] *= factors
        is_talk = window.turns[0].frame and any("you" in cues for cues in window.turn_cues)
        if is_talk and len(self._parties.text.sentences) <= _SHORT_TEXT:
            allowed[0, :, :NAMELESS] *= _UNMENTIONED
        for turn, row in rows.items():
            for number, clue in self._revealed(turn):
                allowed[row, number] *= [1 if g == clue.gender else _MISREAD for g in GENDERS]
        return Known(priors.ravel(), allowed.reshape(len(rows), 2, -1))

    def _clues(self, window: Window) -> list[Clue | None]:
        middle = window.turns[len(window.turns) // 2].words[0]
        return [self._clue(person, middle) for person in window.people]

    def _roles(self, window: Window, known: Known) -> Iterator[tuple[Turn, Roles]]:
        chances, clues = shipped_network().chances(window, *known), self._clues(window)
        mentions = window.mentions
        shown = [
            Clue(m.evidence, m.gender, 1.0) for m in mentions if m.gender and m.kind != "spoken"
        ]
        shown += [clue for turn in window.turns for _, clue in self._revealed(turn)]
        for row in window.decided:
            turn = window.turns[row]
            yield turn, Roles(*(_role(turn, own, window, clues, shown) for own in chances[row]))


def _role(
    turn: Turn,
    chances: np.ndarray,
    window: Window,
    clues: Sequence[Clue | None],
    shown: Sequence[Clue],
) -> Role:
    """`chances` are [people, genders], `clues` the people's, and `shown` the window's words."""
    least = _LEAST_UNMARKED if turn.kind == "unmarked" else _LEAST_CHANCE
    column = int(chances.sum(axis=0).argmax())
    gender, chance = GENDERS[column], min(float(chances[:, column].sum()), 1.0)
    best = int((chances[:, column] if chance >= least else chances.sum(axis=1)).argmax())
    role, clue = Role(window.people[best], min(float(chances[best].sum()), 1.0)), clues[best]
    if clue and clue.gender not in GENDERS and role.confidence >= least:
        return role._replace(clue=clue._replace(confidence=clue.confidence * role.confidence))
    if chance < least:
        return role
    if not clue or clue.gender != gender:
        place = turn.words[0]
        clue = min(
            (one for one in (*shown, *clues) if one and one.gender == gender),
            key=lambda one: abs(one.word.sentence - place.sentence) if one.word else np.inf,
            default=None,
        )
    return role._replace(clue=clue and clue._replace(confidence=chance))
