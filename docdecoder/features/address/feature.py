"""From the uses of address in a translation to the edits that put them in one register."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from docdecoder.analysis.speech.exchanges import Exchange
from docdecoder.core.formality import Manner, Register
from docdecoder.core.project import EVERYBODY, Pair
from docdecoder.features.address.registers import Custom, catalogue_register, usual_register, weight
from docdecoder.features.address.sites import Site, SiteFinder, Uses
from docdecoder.features.address.slips import find_suspects
from docdecoder.features.context import Feature, FeatureContext, Translations
from docdecoder.features.repairs import Repair
from docdecoder.languages.registry import can_conjugate

_STATED = 0.97  # that an edit which the user asked for is sound
_REGISTERS: dict[Manner, Register] = {"formal": "formal", "informal": "informal"}


class _Reader:
    """Finds a document's sites. A translation is read once, however many rounds it lasts."""

    def __init__(self, context: FeatureContext) -> None:
        self._context = context
        self.finder = SiteFinder(context.resolver, context.language)
        self._is_stated = _is_stated(context)
        self._uses: dict[tuple[int, str], Uses] = {}

    @cached_property
    def custom(self) -> Custom | None:
        """The register of the catalogue that the document is a string of, if it is."""
        peers = next((one.peers for one in self._context.document.segments), ())
        return catalogue_register(self._context.language, peers) if peers else None

    def sites(self, translations: Translations) -> list[Site]:
        """Nobody is looked for in a text that keeps to one register unasked."""
        numbers = filter(self._is_needed, range(len(self._context.sentences)))
        uses = {number: self._read(translations, number) for number in numbers}
        registers = {use.register for own in uses.values() for _, use in own}
        if registers and not self._is_stated and self.custom:
            registers.add(self.custom.register)
        if len(registers) < 2 and not self._context.project.pairs:
            return []
        found = (self.finder.sites(at, translations.sentence(at), own) for at, own in uses.items())
        return [site for own in found for site in own]

    def _is_needed(self, number: int) -> bool:
        if self._is_stated:
            return bool(self._context.sentences[number].words)
        return bool(self.finder.sources[number].words) and can_conjugate(self._context.language)

    def _read(self, translations: Translations, number: int) -> Uses:
        sentence = translations.sentence(number)
        if (key := (number, sentence.text)) not in self._uses:
            links = translations.link_probabilities(number)
            self._uses[key] = self.finder.uses(number, sentence, links)
        return self._uses[key]


def _is_stated(context: FeatureContext) -> bool:
    return any(one.manner in _REGISTERS and not one.found for one in context.project.pairs)


def _entry(context: FeatureContext, exchange: Exchange) -> Pair:
    pair = context.project.pair(exchange.speaker.known_as, exchange.listener.known_as)
    return pair or Pair(EVERYBODY, EVERYBODY, "auto")


def _manner(context: FeatureContext, exchange: Exchange) -> Manner:
    entry = _entry(context, exchange)
    return "auto" if entry.found else entry.manner


def _repair(site: Site, probability: float, reason: str, evidence: Site | None = None) -> Repair:
    """With no edits, it only points at the words."""
    return Repair(
        site.word,
        ready=site.edits,
        suspect=site.stuck,
        probability=probability,
        reason=reason,
        kind="address",
        decision=(site.exchange.pair, site.register),
        evidence=evidence and evidence.word,
    )


def _says(site: Site) -> str:
    speaker, listener = site.exchange.speaker.name, site.exchange.listener.name
    nameless = "The text" if site.exchange.is_narrated else "The speaker"
    return f'{speaker or nameless} says "{site.wording}"{listener and f" to {listener}"} elsewhere'


def _asked(context: FeatureContext, exchange: Exchange, register: str) -> str:
    entry = _entry(context, exchange)
    pair = "" if entry.is_general else f" from {entry.speaker} to {entry.listener}"
    return f"You asked for {register} address{pair}"


def _surveyed(entry: Pair) -> str:
    if (entry.speaker, entry.listener) == ("I", "you"):
        return f"The text is {entry.manner} elsewhere: {entry.found}"
    return f"{entry.speaker} is {entry.manner} with {entry.listener} elsewhere: {entry.found}"


def _drift(context: FeatureContext, sites: Sequence[Site], finder: SiteFinder) -> Iterator[Repair]:
    """By the same pair's other sites, or failing those by the lines around."""
    pairs = defaultdict(list)
    for site in sites:
        pairs[site.exchange.pair].append(site)
    entries = {pair: _entry(context, own[0].exchange) for pair, own in pairs.items()}
    found = {pair: _REGISTERS.get(entry.manner) for pair, entry in entries.items()}
    mixed = {
        pair: own
        for pair, own in pairs.items()
        if len({found[pair], *(one.register for one in own)} - {None}) > 1
    }
    crowds = finder.crowds() if mixed else set()
    for pair, own in mixed.items():
        register, chance, evidence = usual_register(own, found[pair], has_crowd=pair in crowds)
        reason = _says(evidence) if evidence else _surveyed(entries[pair])
        for site in (one for one in own if one.register != register):
            own_chance = weight(site, is_surveyed=found[pair] == register)
            yield _repair(site, chance * own_chance, reason, evidence)
    for one in find_suspects(sites, finder.plurals()):
        if one.site.exchange.pair not in mixed and not found[one.site.exchange.pair]:
            reason = f'The talk around this line has "{one.evidence.wording}"'
            yield _repair(one.site, one.probability, reason, one.evidence)


def _against_custom(sites: Sequence[Site], custom: Custom, finder: SiteFinder) -> Iterator[Repair]:
    reason = f'Most strings of this file have the register of "{custom.wording}"'
    for site in sites:
        if site.register != custom.register and site.word.sentence not in finder.plurals():
            yield _repair(site, custom.probability * weight(site), reason)


def _unmet(context: FeatureContext, sites: Sequence[Site]) -> Iterator[tuple[Site, Manner]]:
    """Those that are not in the register that the user asked for."""
    for site in sites:
        manner = _manner(context, site.exchange)
        if manner in _REGISTERS and site.register != manner:
            yield site, manner


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Repair]:
    if context.project.pairs == (Pair(EVERYBODY, EVERYBODY, "keep"),):
        return
    reader = context.once(_Reader)
    sites = reader.sites(translations)
    for site, manner in _unmet(context, sites):
        repair = _repair(site, _STATED, _asked(context, site.exchange, manner))
        yield replace(repair, judged="not", stated=True)
    free = [site for site in sites if _manner(context, site.exchange) == "auto"]
    if free and reader.custom and all(site.exchange.is_interface for site in free):
        yield from _against_custom(free, reader.custom, reader.finder)
    else:
        yield from _drift(context, free, reader.finder)


def _warnings(context: FeatureContext, translations: Translations) -> Iterator[str]:
    if not _is_stated(context):
        return
    for site, manner in _unmet(context, context.once(_Reader).sites(translations)):
        if site.stuck:
            cause = "a verb's form is not known"
            yield f"sentence {site.word.sentence + 1}: could not be made {manner}: {cause}"


ADDRESS = Feature(
    "address",
    "each speaker addresses each listener in one register",
    lambda _: (),
    _wishes,
    _warnings,
)
