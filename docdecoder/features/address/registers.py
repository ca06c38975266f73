"""Which register a speaker keeps to with a listener, where nobody has stated one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from docdecoder.core.formality import Register
from docdecoder.features.address.cues import Source
from docdecoder.features.address.sites import Site, quote
from docdecoder.languages.registry import load_address, load_aligner, load_analyzer

_SURVEY_VOTES = 4  # a pair's register in the project's other texts, against 1 for each sentence
# Chosen on the development talks, news and DiaBLa, to keep within the limit on harm.
_CALL_VOTES = 1.5  # a first name or a title, against 1 for each sentence
_BENEFIT_OF_THE_DOUBT = 0.2  # added to the majority's share: one register is better than two
_GENERAL = 0.8  # that a "you" which may be anybody is the listener
_REPORTED = 0.4  # that words beside "said" are the speaker's own, though no marks set them off
_ONE_READER = 0.95  # that a "you" is the reader, where the other texts keep one register
_CROWD = 0.6  # that a speaker who somewhere has several listeners means the same ones here


def weight(site: Site, *, is_surveyed: bool = False) -> float:
    """How sure it is that a site is its speaker's own address of that listener.

    Where a survey has found one register throughout, a narrator has one reader as an interface has.
    """
    if is_surveyed and site.exchange.is_narrated and not site.exchange.is_reported:
        return site.certainty * max(site.exchange.confidence, _ONE_READER)
    own = site.certainty * site.exchange.confidence
    if site.exchange.is_interface:
        return own
    return (
        own * (_GENERAL if site.is_general else 1) * (_REPORTED if site.exchange.is_reported else 1)
    )


class Verdict(NamedTuple):
    register: Register
    probability: float
    evidence: Site | None  # None if only the other texts have this register


def usual_register(sites: Sequence[Site], found: Register | None, *, has_crowd: bool) -> Verdict:
    """The sites are of one pair, and `found` is by a survey. On a tie the first decides."""
    votes: dict[Register, float] = defaultdict(float)
    for site in sites:
        votes[site.register] += weight(site)
    for called in {site.exchange.called for site in sites if site.exchange.called}:
        votes[called] += _CALL_VOTES
    if found:
        votes[found] += _SURVEY_VOTES
    register = max(votes, key=votes.__getitem__)
    share = min(1.0, votes[register] / (sum(votes.values()) or 1) + _BENEFIT_OF_THE_DOUBT)
    evidence = next((site for site in sites if site.register == register), None)
    return Verdict(register, share * (_CROWD if has_crowd else 1.0), evidence)


class Custom(NamedTuple):
    register: Register
    probability: float
    wording: str  # to quote


@lru_cache(maxsize=8)
def catalogue_register(language: str, strings: tuple[tuple[str, str], ...]) -> Custom | None:
    """That of most of a catalogue's strings, each given as English and translation."""
    votes: Counter[Register] = Counter()
    wordings: dict[Register, str] = {}
    sources = load_analyzer("en").parse([english for english, _ in strings])
    targets = load_analyzer(language).parse([draft for _, draft in strings])
    for source, target in zip(sources, targets, strict=True):
        english = Source(source).english(load_aligner(language).link_probabilities(source, target))
        uses = () if english.is_plural else load_address(language)(target, english)
        for register, use in {use.register: use for use in uses}.items():
            votes[register] += 1
            wordings.setdefault(register, quote(use, target))
    if not votes or 2 * max(votes.values()) == votes.total():
        return None
    ((register, count),) = votes.most_common(1)
    share = min(1.0, count / votes.total() + _BENEFIT_OF_THE_DOUBT)
    return Custom(register, share, wordings[register])
