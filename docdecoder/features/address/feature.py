"""From the uses of address in a translation to the edits that put them in one register."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import partial

from docdecoder.analysis.speech.exchanges import Exchange
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.formality import Manner, PairSetting
from docdecoder.features.address.cues import Source
from docdecoder.features.address.registers import Site, usual_register
from docdecoder.features.context import Feature, FeatureContext, Translations
from docdecoder.features.repairs import Repair
from docdecoder.languages.address.wording import Use
from docdecoder.languages.registry import can_conjugate, load_address

_STATED = 0.97  # that an edit which the user asked for is sound


class _Reader:
    """Finds a document's sites. A translation is read once, however many rounds it lasts."""

    def __init__(self, context: FeatureContext) -> None:
        self._context = context
        self.sources = list(map(Source, context.sentences))
        self._uses: dict[tuple[int, str], list[tuple[int, Use]]] = {}

    def uses(self, translations: Translations, number: int) -> list[tuple[int, Use]]:
        """Each with the English word that it stands for, or else stands near."""
        formality, source = self._context.formality, self.sources[number]
        is_stated = formality.pairs or formality.manner != "auto"
        is_needed = is_stated or (source.words and can_conjugate(self._context.language))
        if not (is_needed and self._context.sentences[number].words):
            return []
        sentence = translations.sentence(number)
        if (key := (number, sentence.text)) not in self._uses:
            links = translations.link_probabilities(number)
            found = load_address(self._context.language)(sentence, source.english(links))
            words = source.words or list(range(len(links)))

            def nearness(use: Use, word: int) -> tuple[float, float]:
                distance = abs(word / links.shape[0] - use.word / links.shape[1])
                return round(links[word, use.word], 1), -distance

            self._uses[key] = [(max(words, key=partial(nearness, use)), use) for use in found]
        return self._uses[key]

    def sites(self, translations: Translations) -> dict[Hashable, list[Site]]:
        """By pair. Nobody is looked for in a text that keeps to one register unasked."""
        uses = [self.uses(translations, number) for number in range(len(self.sources))]
        registers = {use.register for own in uses for _, use in own}
        formality = self._context.formality
        if len(registers) < 2 and formality.manner == "auto" and not formality.pairs:
            return {}
        sites: dict[Hashable, list[Site]] = defaultdict(list)
        for number, own in enumerate(uses):
            groups = defaultdict(list)
            for word, use in own:
                exchange = self._context.resolver.exchange(WordRef(number, word))
                groups[exchange.pair, use.register].append((word, use, exchange))
            for (pair, register), group in groups.items():
                words, found, (exchange, *_) = zip(*group, strict=True)
                is_general = all(map(self.sources[number].is_general, words))
                place, sentence = WordRef(number, words[0]), translations.sentence(number)
                sites[pair].append(Site(place, sentence, exchange, register, found, is_general))
        return sites

    def crowds(self) -> set[Hashable]:
        """The pairs in which the listener is somewhere several."""
        plural = ((at, one) for at, one in enumerate(self.sources) if one.is_plural and one.words)
        return {
            self._context.resolver.exchange(WordRef(at, one.words[0])).pair for at, one in plural
        }


def _setting(context: FeatureContext, exchange: Exchange) -> PairSetting | None:
    own = (one for one in reversed(context.formality.pairs) if exchange.is_between(*one[:2]))
    return next(own, None)


def _manner(context: FeatureContext, exchange: Exchange) -> Manner:
    setting = _setting(context, exchange)
    return setting.manner if setting else context.formality.manner


def _repair(site: Site, probability: float, reason: str, evidence: Site | None = None) -> Repair:
    """Without `evidence`, the user has asked for it. With no edits, it only points at the words."""
    return Repair(
        site.word,
        ready=site.edits,
        suspect=site.stuck,
        probability=probability,
        reason=reason,
        kind="address",
        decision=(site.exchange.pair, site.register),
        evidence=evidence and evidence.word,
        judged="in context" if evidence else "not",
        stated=evidence is None,
    )


def _says(site: Site) -> str:
    speaker, listener = site.exchange.speaker.name, site.exchange.listener.name
    nameless = "The text" if site.exchange.is_narrated else "The speaker"
    return f'{speaker or nameless} says "{site.wording}"{listener and f" to {listener}"} elsewhere'


def _asked(context: FeatureContext, exchange: Exchange, register: str) -> str:
    setting = _setting(context, exchange)
    pair = f" from {setting.speaker} to {setting.listener}" if setting else ""
    return f"You asked for {register} address{pair}"


def _drift(sites: Sequence[Site], *, has_crowd: bool) -> Iterator[Repair]:
    if len({site.register for site in sites}) > 1:
        register, chance, evidence = usual_register(sites, has_crowd=has_crowd)
        for site in (one for one in sites if one.register != register):
            yield _repair(site, chance * site.certainty, _says(evidence), evidence)


def _wishes(context: FeatureContext, translations: Translations) -> Iterator[Repair]:
    if context.formality.manner == "keep" and not context.formality.pairs:
        return
    reader = context.once(_Reader)
    pairs = reader.sites(translations)
    crowds = reader.crowds() if pairs else set()
    for pair, sites in pairs.items():
        manner = _manner(context, sites[0].exchange)
        if manner == "auto":
            yield from _drift(sites, has_crowd=pair in crowds)
        for site in sites if manner in ("formal", "informal") else ():
            if site.register != manner:
                yield _repair(site, _STATED, _asked(context, site.exchange, manner))


def _warnings(context: FeatureContext, translations: Translations) -> Iterator[str]:
    formality = context.formality
    if formality.manner in ("auto", "keep") and not formality.pairs:
        return
    for sites in context.once(_Reader).sites(translations).values():
        manner = _manner(context, sites[0].exchange)
        for site in sites if manner in ("formal", "informal") else ():
            if site.register != manner and site.stuck:
                cause = "a verb's form is not known"
                yield f"sentence {site.word.sentence + 1}: could not be made {manner}: {cause}"


def pairs_found(context: FeatureContext) -> dict[str, bool]:
    """For each pair that the user has set, whether its speaker says anything to its listener."""
    if not context.formality.pairs:
        return {}
    exchanges = {context.resolver.exchange(place) for place in context.places()}
    return {
        str(one): any(own.is_between(*one[:2]) for own in exchanges)
        for one in context.formality.pairs
    }


ADDRESS = Feature(
    "address",
    "each speaker addresses each listener in one register",
    lambda _: (),
    _wishes,
    _warnings,
)
