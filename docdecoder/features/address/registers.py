"""Which register a speaker keeps to with a listener, where nobody has stated one."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from docdecoder.analysis.speech.exchanges import Exchange
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.document import Span
from docdecoder.core.formality import Register
from docdecoder.languages.address.wording import Use
from docdecoder.languages.forms import Edit

_LEAST_CERTAINTY = 0.5  # of a use that is changed

# Chosen on the development talks, news and DiaBLa, to keep within the limit on harm.
_CALL_VOTES = 1.5  # a first name or a title, against 1 for each sentence
_BENEFIT_OF_THE_DOUBT = 0.2  # added to the majority's share: one register is better than two
_GENERAL = 0.8  # that a "you" which may be anybody is the listener
_REPORTED = 0.4  # that words beside "said" are the speaker's own, though no marks set them off
_CROWD = 0.6  # that a speaker who somewhere has several listeners means the same ones here


class Site(NamedTuple):
    """A sentence's uses of one register, from one speaker to one listener."""

    word: WordRef
    sentence: Sentence  # the translation
    exchange: Exchange
    register: Register
    uses: Sequence[Use]
    is_general: bool

    @property
    def edits(self) -> list[Edit]:
        """To the other register. There are none unless the whole sentence can be changed."""
        sure = (use for use in self.uses if use.certainty >= _LEAST_CERTAINTY)
        edits = [(self.exchange.is_to_woman and use.feminine_edit) or use.edit for use in sure]
        return [] if self.stuck else [edit for edit in edits if edit]

    @property
    def stuck(self) -> tuple[Span, ...]:
        """The words whose other form is not known."""
        words = (self.sentence.words[use.word] for use in self.uses if use.edit is None)
        return tuple(Span(word.start, word.end) for word in words)

    @property
    def wording(self) -> str:
        """Words that show the register, to quote."""
        use, text = max(self.uses, key=lambda one: one.certainty), self.sentence.text
        if not use.edit:
            return self.sentence.words[use.word].form
        whole = text[use.edit[0].start : use.edit[-1].end].strip()
        is_short = len(whole.split()) <= len(use.edit) + 1
        return whole if is_short else text[use.edit[0].start : use.edit[0].end]

    @property
    def certainty(self) -> float:
        own = max(use.certainty for use in self.uses) * self.exchange.confidence
        return (
            own
            * (_GENERAL if self.is_general else 1)
            * (_REPORTED if self.exchange.is_reported else 1)
        )


class Verdict(NamedTuple):
    register: Register
    probability: float
    evidence: Site


def usual_register(sites: Sequence[Site], *, has_crowd: bool) -> Verdict:
    """The sites are of one pair, and of both registers. On a tie the first decides."""
    votes: dict[Register, float] = defaultdict(float)
    for site in sites:
        votes[site.register] += site.certainty
    for called in {site.exchange.called for site in sites if site.exchange.called}:
        votes[called] += _CALL_VOTES
    register = max(votes, key=votes.__getitem__)
    share = min(1.0, votes[register] / (sum(votes.values()) or 1) + _BENEFIT_OF_THE_DOUBT)
    evidence = next(site for site in sites if site.register == register)
    return Verdict(register, share * (_CROWD if has_crowd else 1.0), evidence)
