"""Reading a document, and its draft if it has one, for a survey."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from statistics import median

from docdecoder.analysis.coref.chains import Chain
from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.resolvers import OwnResolver
from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.entities import Person
from docdecoder.analysis.english.phrases import Phrase
from docdecoder.analysis.english.predicates import is_active
from docdecoder.analysis.english.stated import title_of
from docdecoder.analysis.speech.exchanges import Exchange, Party
from docdecoder.analysis.speech.turns import find_turns
from docdecoder.analysis.syntax import WordRef
from docdecoder.features.address.registers import weight
from docdecoder.features.address.sites import SiteFinder
from docdecoder.features.consistency.quotes import style_votes
from docdecoder.features.context import FeatureContext
from docdecoder.features.gender import gendered_readings
from docdecoder.features.term_list import term_at, translation_of
from docdecoder.pipeline.project.sightings import (
    NARRATOR,
    READER,
    AddressUse,
    Description,
    GenderSign,
    Name,
    NameUse,
    Sightings,
    Spot,
    TermSighting,
)
from docdecoder.pipeline.propose.pool import PoolTranslations
from docdecoder.pipeline.state import DocumentState

_KNOWN_PAIR = 0.55  # the least chance that a sentence is said by its speaker to its listener
_SURE_MENTION = 0.8  # of a person's usual confidence
_NARRATED = 1 / 3  # of all "I"s, in a text with a narrator
_DRAFTED = 0.8  # that a word which the translator has made feminine is said of a woman


def observe(document: DocumentState, context: FeatureContext | None = None) -> Sightings:
    return _Reader(document, context or document.context).sightings()


def skim(document: DocumentState) -> Sightings:
    """What the parse alone shows. No pronoun is resolved, which spares the encoder."""
    resolver = _WithoutPronouns(document.context.resolver.discourse)
    return _Reader(document, replace(document.context, resolver=resolver)).sightings()


class _WithoutPronouns(OwnResolver):
    @cached_property
    def _chains(self) -> Sequence[Chain]:
        return ()


class _Reader:
    def __init__(self, document: DocumentState, context: FeatureContext) -> None:
        self._document, self._context = document, context
        self._cast = self._context.resolver.cast
        self._translations = PoolTranslations(document.pools)
        self._drafted = {at for at, pool in enumerate(document.pools) if pool.unit.is_drafted}
        self._spot = cache(self._locate)
        self._phrases: dict[Referent, list[Phrase]] = {}  # the names of each person
        for phrase in self._cast.text:
            if phrase.kind == "name" and not phrase.plural and phrase.animacy != "thing":
                self._phrases.setdefault(self._person(phrase), []).append(phrase)

    def sightings(self) -> Sightings:
        self._document.setup.target.analyse(
            self._document.pools[at].current for at in self._drafted
        )
        found = Sightings(address=list(self._address()), terms=list(self._terms()))
        for phrase in (one for own in self._phrases.values() for one in own):
            is_narrated = self._cast.participants.narrates(phrase.ref)
            spot, is_person = self._spot(phrase.ref.sentence), self._is_somebody(phrase)
            found.names.append(NameUse(self._name(phrase), spot, is_narrated, is_person))
        for label, spots in self._labels.items():
            found.names += [NameUse(label, spot, False, True) for spot in spots]
        found.descriptions += self._descriptions()
        for person in self._context.people:
            if not person.is_group and (name := self._called(person)):
                found.signs += self._english_signs(person, name)
                self._add_gendered_words(person, name, found)
        if self._drafted:
            votes = style_votes(self._context, self._translations)
            found.quotes.append((votes, self._spot(min(self._drafted))))
        return found

    def _locate(self, sentence: int) -> Spot:
        unit = self._context.units[sentence]
        segment = self._context.document.segments[unit.segment]
        place = segment.locate(unit.place_offset)
        return Spot(", ".join(filter(None, (self._document.task.name, place))), unit.source.text)

    def _person(self, phrase: Phrase) -> Referent:
        return self._cast.evidence.person(self._cast.referents[phrase])

    def _name(self, phrase: Phrase) -> Name:
        name = Name.parse(phrase.spelled)
        return name if name.title else name._replace(title=title_of(self._cast.text, phrase))

    def _is_somebody(self, name: Phrase) -> bool:
        """Taggers call many a name a town or a firm, but those do not speak or hold a job."""
        verb = name.node.head
        is_tag = verb is not None and verb.lemma in lexicon.word_list("speech_verbs")
        speaks = is_tag and name.role in ("subject", "object")
        return speaks or self._person(name).is_person

    def _commonest(self, person: Referent | None) -> Name | None:
        names = Counter(map(self._name, self._phrases.get(person, ()) if person else ()))
        return max(names, key=names.__getitem__, default=None)

    @cached_property
    def _labels(self) -> dict[Name, list[Spot]]:
        """Speakers whom the file names, and the text may never."""
        labels = defaultdict(list)
        for turn in find_turns(self._cast.text, self._context.resolver.discourse.lines):
            if turn.label and turn.words:
                labels[Name.parse(turn.label)].append(self._spot(turn.words[0].sentence))
        return labels

    def _descriptions(self) -> Iterator[Description]:
        """Such as "Quill, the caretaker". A noun like "woman" could be anybody."""
        for phrase in self._cast.text:
            both = {one.kind: one for one in (phrase, phrase.describes) if one}
            name, noun = both.get("name"), both.get("noun")
            if name and noun and _is_role(noun) and noun.determiner in ("the", "a"):
                yield Description(self._name(name), _role(noun), noun.determiner == "the")

    @cached_property
    def _has_narrator(self) -> bool:
        """A few "I"s outside quotation marks are talk whose marks we have missed."""
        own = (one.ref for one in self._cast.text if one.words == ("i",))
        narrated = list(map(self._cast.participants.narrates, own))
        return sum(narrated) > _NARRATED * len(narrated)

    def _own_phrases(self, person: Person) -> list[Phrase]:
        phrases = (self._cast.text.phrase_at(one.word) for one in person.mentions)
        return [one for one in phrases if one]

    def _called(self, person: Person) -> Name | None:
        """None for somebody who could not be known again in another file."""
        phrases = [one for one in self._own_phrases(person) if one.kind != "pronoun"]
        named = (self._commonest(self._person(one)) for one in phrases)
        if name := next(filter(None, named), None):
            return name
        if person.name == "I":
            return NARRATOR if self._has_narrator else None
        if person.name[0].isupper():
            return Name.parse(person.name)
        roles = [one for one in phrases if _is_role(one) and not one.describes]
        return next((Name("the", _role(one)) for one in roles if one.determiner == "the"), None)

    def _english_signs(self, person: Person, name: Name) -> Iterator[GenderSign]:
        if not person.gender or not person.evidence:
            return
        phrases = ((self._cast.text.phrase_at(one.word), one.confidence) for one in person.mentions)
        names = {one: confidence for one, confidence in phrases if one and one.kind == "name"}
        titled = next((one for one in names if one.evidence == person.evidence), None)
        confidences = {
            self._name(one): confidence
            for one, confidence in names.items()
            if not titled or one.words == titled.words  # Mrs Lee may have been taken for Tom Lee
        }
        if not names and (name.title == "the" or name in self._labels):
            confidences[name] = median(one.confidence for one in person.mentions)
        word = person.label or self._context.word(person.evidence).form
        for own, confidence in confidences.items():
            yield GenderSign(
                own, person.gender, confidence, word, self._spot(person.evidence.sentence)
            )

    def _add_gendered_words(self, person: Person, name: Name, found: Sightings) -> None:
        """Those that depend on a gender. The masculine is no sign, as systems fall back on it."""
        drafted = [one for one in person.mentions if one.word.sentence in self._drafted]
        own = Person(person.name, person.gender, tuple(drafted))
        readings = gendered_readings(self._context, self._translations, own)
        # Each mention's confidence has the doubt about the gender in it, which is beside the point.
        usual = median(one.confidence for one in person.mentions)
        for mention in person.mentions:
            node, spot = self._cast.text.node(mention.word), self._spot(mention.word.sentence)
            if node.upos in ("PRON", "PROPN") or is_active(node):
                continue
            reading = readings.get(mention)
            if mention.word.sentence not in self._drafted or (reading and reading.gender):
                found.gendered.append((name, spot))
            is_feminine = reading and reading.gender == "Fem" and not reading.allows("Masc")
            if reading and is_feminine and mention.confidence >= _SURE_MENTION * usual:
                found.signs.append(GenderSign(name, "female", _DRAFTED, reading.form, spot, True))

    def _address(self) -> Iterator[AddressUse]:
        finder = SiteFinder(self._context.resolver, self._context.language)
        for number, source in enumerate(finder.sources):
            if not source.words or source.is_plural:
                continue
            spot, translations = self._spot(number), self._translations
            if number not in self._drafted:
                exchange = self._context.resolver.exchange(WordRef(number, source.words[0]))
                if pair := self._pair(exchange, exchange.confidence):
                    yield AddressUse(pair[0], pair[1], spot)
                continue
            target = translations.sentence(number)
            uses = finder.uses(number, target, translations.link_probabilities(number))
            for site in finder.sites(number, target, uses):
                if pair := self._pair(site.exchange, weight(site)):
                    yield AddressUse(pair[0], pair[1], spot, site.register, site.wording)

    def _pair(
        self, exchange: Exchange, chance: float
    ) -> tuple[Name, Name] | tuple[None, None] | None:
        speaker, listener = map(self._party, (exchange.speaker, exchange.listener))
        if speaker and listener:
            return (speaker, listener) if chance >= _KNOWN_PAIR else None
        if exchange.is_interface or (exchange.is_narrated and not listener):
            return (NARRATOR, READER) if not exchange.is_reported else None
        return None if exchange.scene is None else (None, None)

    def _party(self, party: Party) -> Name | None:
        if party.known_as not in ("", "I", "you"):
            return Name.parse(party.known_as)
        return self._commonest(party.person) or (Name.parse(party.name) if party.name else None)

    def _terms(self) -> Iterator[TermSighting]:
        """Compounds and names. People vary the translations of plain nouns on purpose."""
        for place in self._context.places():
            if not (term := term_at(self._context, place)):
                continue
            source, parts = term
            if len(parts) == 1 and not (source[0].isupper() and len(source) > 2):
                continue
            use = TermSighting(source, self._spot(place.sentence))
            if place.sentence in self._drafted:
                target = translation_of(self._context, self._translations, place, parts)
                use = use._replace(draft=self._translations.sentence(place.sentence), target=target)
            yield use


def _is_role(phrase: Phrase) -> bool:
    is_person = phrase.kind == "noun" and phrase.animacy == "person" and not phrase.plural
    return is_person and not phrase.gender and not phrase.node.children("nmod", "acl", "acl:relcl")


def _role(phrase: Phrase) -> str:
    return " ".join(
        [*(one.form.lower() for one in phrase.node.children("compound")), *phrase.words]
    )
