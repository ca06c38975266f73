"""The people of a document, each with a gender and the words that may show it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from docdecoder.analysis.coref.chains import Chain
from docdecoder.analysis.coref.choices import weigh_choices
from docdecoder.analysis.coref.identity import Referent, find_referents, shared_surnames
from docdecoder.analysis.coref.personal import rank_pronouns, settle
from docdecoder.analysis.coref.ranker import shipped_ranker
from docdecoder.analysis.coref.topics import find_topic_links
from docdecoder.analysis.english import lexicon
from docdecoder.analysis.english.entities import Mention, Person
from docdecoder.analysis.english.evidence import Clue, Evidence
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.english.predicates import find_predicates, is_active
from docdecoder.analysis.english.speech import addressees, quoted_speakers
from docdecoder.analysis.english.stated import StatedGenders
from docdecoder.analysis.syntax import Sentence, WordRef
from docdecoder.core.cache import ResultCache
from docdecoder.core.document import GivenGender, PersonGender

_DOUBTFUL_NOUN = 0.7  # "she is a valkyrie", but also "she is a mystery"
_ADDED_PRONOUN = 0.85  # that a pronoun which the English lacks stands for the verb's subject
_SHARED_SURNAME = 0.6  # that it means its first bearer, and not another of the family
_UNATTRIBUTED_QUOTATION = 0.5  # that its "I" and "you" are the document's


def find_people(
    sentences: Sequence[Sentence],
    *,
    given: Sequence[GivenGender] = (),
    segments: Sequence[int] | None = None,
    speakers: Sequence[str | None] | None = None,
    chains: Sequence[Chain] | None = None,
    cache: ResultCache | None = None,
) -> list[Person]:
    """Everybody in an English document, in the order of their first mention.

    `segments` and `speakers` hold one entry for each sentence. `chains` come from another
    resolver and replace our resolution of pronouns. `cache` keeps the transformer's scores.
    """
    cast = _PeopleFinder(sentences, given, segments, speakers)
    if chains is None:
        cast.resolve(cache or ResultCache.disabled())
    else:
        cast.evidence.add_chains(chains, cast.text, cast.referents)
    return cast.people()


class _PeopleFinder:
    def __init__(
        self,
        sentences: Sequence[Sentence],
        given: Sequence[GivenGender],
        segments: Sequence[int] | None,
        speakers: Sequence[str | None] | None,
    ) -> None:
        self.text = Text(sentences)
        self.referents = find_referents(self.text)
        self.evidence = Evidence(dict.fromkeys(self.referents.values()))
        self._segments = segments or [0] * len(sentences)
        self._speakers = speakers or [None] * len(sentences)
        self._stated = StatedGenders(given, self.text, self.referents, self._segments)
        self._quoted = quoted_speakers(self.text, self._segments)
        self._addressees = list(addressees(self.text))

    def resolve(self, cache: ResultCache) -> None:
        text, referents, stated = self.text, self.referents, self._stated.of_referent
        pronouns = rank_pronouns(text, referents, shipped_ranker("people"))
        settle(pronouns, text, referents, stated)
        if weigh_choices(pronouns, text, referents, stated, cache):
            settle(pronouns, text, referents, stated)
        self.evidence.add_pronouns(pronouns, referents)
        self.evidence.add_topics(find_topic_links(text, referents, pronouns))

    def people(self) -> list[Person]:
        self._join_first_persons()
        found: dict[tuple[Hashable, PersonGender | None], list[tuple[Mention, Clue | None]]]
        found = defaultdict(list)
        shared = shared_surnames(self.referents.values())
        for phrase, word, trust in self._words():
            name = phrase.describes or phrase
            if name.kind == "name" and not name.gender and name.words in shared:
                trust *= _SHARED_SURNAME
            if identified := self._identify(self.referents[phrase], word):
                who, clue = identified
                mention = Mention(word, trust * clue.confidence if clue else trust)
                found[who, clue.gender if clue else None].append((mention, clue))
        people = [self._person(who, gender, rows) for (who, gender), rows in found.items()]
        for word, stated in self._stated.unparsed:
            form = self.text.trees[word.sentence][word.word].form
            people.append(Person(form, stated, (Mention(word, 1.0),)))
        return sorted(people, key=lambda person: person.mentions[0].word)

    def _words(self) -> Iterator[tuple[Phrase, WordRef, float]]:
        """Each word that may show gender, its phrase, and how sure the link between them is."""
        for phrase in self.text:
            # A possessive agrees with what is owned, and a reflexive with nothing.
            is_silent = phrase.kind == "pronoun" and (
                phrase.role == "possessor" or phrase.words[0].endswith(("self", "hers", "his"))
            )
            is_silent |= phrase.words[0] in ("anyone", "anybody")
            if not (phrase.plural or is_silent or _is_namesake(phrase)):
                is_doubtful = phrase.animacy == "thing" and (
                    phrase.describes or not self.referents[phrase].is_person
                )
                yield phrase, phrase.ref, _DOUBTFUL_NOUN if is_doubtful else 1.0
        for phrase, word in find_predicates(self.text):
            # "The ship was old, but she was fast": the adjective follows the noun's own gender.
            is_person = phrase.animacy != "thing" or self.referents[phrase].is_person
            if is_person and not phrase.plural and not _is_namesake(phrase):
                node = self.text.trees[word.sentence][word.word]
                yield phrase, word, _ADDED_PRONOUN if is_active(node) else 1.0

    def _join_first_persons(self) -> None:
        """What one "I" reveals holds for the speaker, or else for the segment."""
        named = {word: r for r in self.referents.values() if r.is_person for word in r.name}
        voices: dict[str | int, Referent] = {}
        for phrase in self.text:
            if phrase.kind == "pronoun" and phrase.words[0] in lexicon.FIRST_PERSON:
                own, speaker = self.referents[phrase], self._speakers[phrase.ref.sentence]
                if phrase.ref not in self._quoted:
                    voice = speaker or self._segments[phrase.ref.sentence]
                    first = named.get(speaker.lower(), own) if speaker else own
                    self.evidence.join(own, voices.setdefault(voice, first))
                elif quoted := self._quoted[phrase.ref]:
                    self.evidence.join(own, self.referents[quoted])

    def _identify(self, referent: Referent, word: WordRef) -> tuple[Hashable, Clue | None] | None:
        """Who a referent is and what decides their gender; None if it is nobody."""
        pronoun = next((p for p in referent.phrases if p.kind == "pronoun"), None)
        if pronoun and not pronoun.is_he_or_she and pronoun.animacy == "person":
            return self._identify_participant(pronoun, word)
        person = self.evidence.person(referent)
        stated = self._stated.of_referent(referent, word.sentence)
        if not stated and not referent.gender:
            stated = self._stated.of_referent(person, word.sentence)
        clue = Clue(None, stated, 1.0) if stated else self.evidence.clue(referent, word)
        return (person, clue) if clue or referent.is_person else None

    def _identify_participant(
        self, pronoun: Phrase, word: WordRef
    ) -> tuple[Hashable, Clue | None] | None:
        """For "I" and "you"."""
        is_first = pronoun.words[0] in lexicon.FIRST_PERSON
        quoted = self._quoted.get(pronoun.ref)
        referent = self.referents[pronoun]
        if quoted and is_first:
            return self._identify(self.referents[quoted], word)
        speaker = self._speakers[word.sentence] if is_first else None
        name = "I" if is_first else "you"
        stated = self._stated.of_name(speaker or "", word.sentence)
        stated = stated or self._stated.of_name(name, word.sentence)
        stated = stated or self._stated.of_referent(referent, word.sentence)
        if stated and not quoted:
            confidence = _UNATTRIBUTED_QUOTATION if pronoun.ref in self._quoted else 1.0
            return speaker or name, Clue(None, stated, confidence)
        addressee = self._addressees[word.sentence]
        if addressee and not is_first and pronoun.ref not in self._quoted:
            return self._identify(self.referents[addressee], word)
        return speaker or name, self.evidence.clue(referent, word)

    def _person(
        self, who: Hashable, gender: PersonGender | None, rows: list[tuple[Mention, Clue | None]]
    ) -> Person:
        rows.sort(key=lambda row: row[0].word)
        clue = rows[0][1]
        name = _name(who) if isinstance(who, Referent) else str(who)
        return Person(name, gender, tuple(row[0] for row in rows), clue.word if clue else None)


def _is_namesake(phrase: Phrase) -> bool:
    """One mistagged mention must not make a person of a firm, or of "the Law"."""
    is_firm = phrase.animacy == "thing" and phrase.node.entity == "ORG"
    has_article = [word.lemma for word in phrase.node.dependents] == ["the"]
    return phrase.kind == "name" and (is_firm or has_article)


def _name(referent: Referent) -> str:
    names = (p.spelled for p in referent.phrases if p.kind == "name" and p.words == referent.name)
    return next(names, referent.phrases[0].words[0])
