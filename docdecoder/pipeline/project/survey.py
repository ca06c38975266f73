"""From what a work's documents show to the entries and the open questions of its project."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from docdecoder.core.project import (
    Character,
    Pair,
    Place,
    Project,
    Question,
    Quotes,
    Term,
    name_key,
)
from docdecoder.features.glossary.occurrences import count_uses
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import language_of
from docdecoder.pipeline.project.cast import Member, WorkCast
from docdecoder.pipeline.project.observing import NARRATOR, READER
from docdecoder.pipeline.project.sightings import AddressUse, Name, Sightings, Spot, TermSighting

_AGREED = 0.8  # the share of a draft's quotations that settles their style
_LEAST_USES = 2  # of a register or a term. All must agree, as a translator may vary on purpose
_TO_READER = 1 / 4  # of all "you"s; fewer are more likely talk whose marks we have missed
_MINOR = 1 / 300  # of all the uses of names; a person with fewer is not listed
_RARE_NAME = 1 / 50  # of a person's uses; such a spelling is not listed
_USUAL_DESCRIPTION = 1 / 12  # of a person's uses
_MOST_TERMS = 40  # that one survey adds
_MOST_QUESTIONS = 20
_QUOTED_CHARACTERS = 60


def surveyed(project: Project, sightings: Sightings, language: str) -> Project:
    """The project with what is new in the sightings. None of its entries changes its value."""
    return _Survey(replace(project, language=language), sightings, language).project


class _Survey:
    def __init__(self, project: Project, sightings: Sightings, language: str) -> None:
        self.project, self._sightings, self._language = project, sightings, language
        self._earlier = project
        self._cast = WorkCast(sightings)
        self._ignored = set(map(name_key, project.ignored))
        self._names: dict[Member, str] = {}  # as the project has them
        self._add_people()
        questions = [*self._gender_questions(), *self._add_pairs(), *self._add_terms()]
        self._add_quotes()
        asked = {one[:2]: one for one in (*project.questions, *questions)}
        still_open = (one for one in asked.values() if self._is_open(one))
        ranked = sorted(still_open, key=lambda one: -one.places)[:_MOST_QUESTIONS]
        self.project = replace(self.project, questions=tuple(ranked))

    def _add_people(self) -> None:
        least = _MINOR * sum(one.count for one in self._cast.people)
        talking = (name for one in self._sightings.address for name in one[:2] if name)
        involved = set(map(self._cast.member, (*talking, *dict(self._sightings.gendered))))
        people = {one.name: one for one in self.project.people}
        for member in self._cast.people:
            common = [n for n in member.names if len(member.uses[n]) >= _RARE_NAME * member.count]
            full = [one for one in member.names if " " in one.words][:1]
            names = [str(one) for one in dict.fromkeys((*common, *full))]
            names = [one for one in names if name_key(one) not in self._ignored]
            known = next(filter(None, map(self.project.person, map(str, member.names))), None)
            is_minor = member.count < least or not (member.sign or member in involved)
            if known or (names and not is_minor):
                found = _character(member, [*names, *self._descriptions(member)])
                entry = self._with_news(known, found) if known else found
                self._names[member], people[entry.name] = entry.name, entry
        self.project = replace(self.project, people=tuple(people.values()))

    def _with_news(self, known: Character, found: Character) -> Character:
        if known.gender and not known.found:
            return known
        others = (one for one in found.names if not self.project.person(one))
        known = known._replace(also=(*known.also, *others))
        is_news = found.gender and not known.gender
        return known._replace(gender=found.gender, found=found.found) if is_news else known

    def _descriptions(self, member: Member) -> Iterator[str]:
        """Those that are given to nobody else, and never to somebody of another gender."""
        all_given = self._sightings.descriptions
        for noun in dict.fromkeys(
            one.noun for one in all_given if self._cast.member(one.name) is member
        ):
            given = [one for one in all_given if one.noun == noun]
            alone = self._cast.member(Name("the", noun))
            genders = {one.gender for one in alone.signs if not one.is_drafted} if alone else set()
            uses = sum(name == ("the", noun) for name, _ in self._sightings.gendered)
            uses += sum(one.is_definite for one in given)
            is_own = all(self._cast.member(one.name) is member for one in given)
            is_usual = uses >= _USUAL_DESCRIPTION * member.count
            if (
                is_own
                and is_usual
                and genders <= {member.gender}
                and name_key(noun) not in self._ignored
            ):
                yield f"the {noun}"

    def _name(self, name: Name) -> str:
        """Empty for somebody who is too minor to be listed."""
        if name.title == "the" or name in (NARRATOR, READER) or self._earlier.person(str(name)):
            return self.project.main_name(str(name))
        member = self._cast.member(name)
        return self._names.get(member, "") if member else ""

    def _gender_questions(self) -> Iterator[Question]:
        places = defaultdict(list)
        for name, spot in self._sightings.gendered:
            member = self._cast.member(name)
            is_shown = name.title == "the" and member and member.signs
            if (subject := self._name(name)) and not is_shown:
                places[subject].append(spot)
        for subject, spots in places.items():
            if not subject.startswith("the "):
                yield Question(
                    "gender", subject, len(spots), _hint("female, male or neutral", spots)
                )
            elif len(spots) > 1:
                yield Question("who", subject, len(spots), _hint("a name, or a gender", spots))

    def _add_pairs(self) -> Iterator[Question]:
        pairs: dict[tuple[str, ...], list[AddressUse]] = defaultdict(list)
        for use in self._sightings.address:
            if use.speaker and use.listener:
                names = self._name(use.speaker), self._name(use.listener)
                if all(names) and names[0] != names[1] and not self.project.pair(*names):
                    pairs[names].append(use)
        reader = self._name(NARRATOR), self._name(READER)
        if len(pairs.get(reader, ())) < _TO_READER * len(self._sightings.address):
            pairs.pop(reader, None)
        for names, uses in list(pairs.items()):
            drafted = [one for one in uses if one.register]
            if len(drafted) >= _LEAST_USES and len({one.register for one in drafted}) == 1:
                first = drafted[0]
                assert first.register
                found = f"“{first.wording}”, {_times([one.spot for one in drafted])}"
                pair = Pair(names[0], names[1], first.register, found)
                self.project = replace(self.project, pairs=(*self.project.pairs, pair))
                del pairs[names]
        while pairs:  # most people answer as they are spoken to, so one question serves both
            names, uses = pairs.popitem()
            replies = pairs.pop(names[::-1], [])
            subject = " <> ".join(sorted(names)) if replies else " > ".join(names)
            spots = [one.spot for one in (*uses, *replies)]
            yield Question("address", subject, len(spots), _hint("formal or informal", spots))
        if len({one.manner for one in self.project.pairs}) > 1:  # else it matters little who speaks
            for spot in (one.spot for one in self._sightings.address if not one.speaker):
                if Place.parse(spot.place).unit:
                    yield Question("speaker", spot.place, 1, _hint("SPEAKER > LISTENER", [spot]))

    def _add_terms(self) -> Iterator[Question]:
        terms: dict[str, list[TermSighting]] = defaultdict(list)
        for use in self._sightings.terms:
            terms[use.source].append(use)
        taken = {
            word for one in self._cast.people for name in one.uses for word in str(name).split()
        }
        listed = {name_key(one.source) for one in self.project.terms} | self._ignored
        found = []
        for source, uses in sorted(terms.items(), key=lambda item: -len(item[1])):
            words = source.replace(".", "").split()
            if len(uses) < _LEAST_USES or name_key(source) in listed or words[-1] in taken:
                continue
            seen = Counter(one.target for one in uses if one.target).most_common(3)
            drafted = [one for one in uses if one.draft]
            usual = seen[0][0] if seen else ""
            is_settled = len(drafted) >= _LEAST_USES or usual == source  # keeping a name is safe
            if usual and is_settled and self._always_has(drafted, usual):
                target = usual if usual == source else self._completed(drafted, usual, len(words))
                found.append(Term(source, target, _times([one.spot for one in drafted])))
            elif len(words) > 1 and words[-1].lower() in word_list("en"):
                choices = " or ".join(f"“{target}”" for target, _ in seen) or "its translation"
                yield Question(
                    "term", source, len(uses), _hint(choices, [one.spot for one in uses])
                )
        self.project = replace(self.project, terms=(*self.project.terms, *found[:_MOST_TERMS]))

    def _always_has(self, uses: Sequence[TermSighting], term: str) -> bool:
        language = language_of(self._language)
        return all(one.draft and count_uses(term, one.draft, language) for one in uses)

    def _completed(self, uses: Sequence[TermSighting], term: str, words: int) -> str:
        """Links often miss a complement, which shows by always following: "île aux Mouettes"."""
        if len(term.split()) >= words or language_of(self._language).joins_compounds:
            return term
        pattern = regex.compile(rf"\b{regex.escape(term)}(?: \p{{Ll}}{{1,3}}\b)+[ '’]\p{{L}}{{4,}}")
        longer = {
            found and found[0]
            for one in uses
            if one.draft
            for found in [pattern.search(one.draft.text)]
        }
        return (len(longer) == 1 and longer.pop()) or term

    def _add_quotes(self) -> None:
        votes = sum((Counter(own) for own, _ in self._sightings.quotes), Counter[str]())
        for style, count in votes.most_common(self.project.quotes == Quotes()):
            # Straight marks are what a keyboard gives, and no choice.
            if count >= max(_LEAST_USES, _AGREED * votes.total()) and style != "straight":
                spot = next(spot for own, spot in self._sightings.quotes if own.get(style))
                quotes = Quotes(style, _times([spot] * count))
                self.project = replace(self.project, quotes=quotes)

    def _is_open(self, question: Question) -> bool:
        (kind, subject, *_), project = question, self.project
        if name_key(subject) in self._ignored:
            return False
        if kind == "address":
            speaker, _, listener = subject.replace("<>", ">").partition(">")
            return not project.pair(speaker.strip(), listener.strip())
        if kind == "term":
            return all(name_key(one.source) != name_key(subject) for one in project.terms)
        if kind == "speaker":
            return not any(
                one.speaker and one.place.covers(Place.parse(subject)) for one in project.lines
            )
        person = project.person(subject)
        return person is None or (kind == "gender" and not person.gender)


def _character(member: Member, names: Sequence[str]) -> Character:
    name, *others = names or [str(member.names[0])]
    if sign := member.sign:
        return Character(name, sign.gender, tuple(others), f"“{sign.word}” in {sign.spot.place}")
    return Character(name, None, tuple(others), _times([member.first_use] * member.count))


def _times(spots: Sequence[Spot]) -> str:
    count = {1: "once", 2: "twice"}.get(len(spots), f"{len(spots)} times")
    return count + f" {'from' if spots[1:] else 'in'} {spots[0].place}" * bool(spots[0].place)


def _hint(choices: str, spots: Sequence[Spot]) -> str:
    spot = min(spots[:5], key=lambda one: len(one.sentence) > _QUOTED_CHARACTERS)
    sentence = textwrap.shorten(spot.sentence, _QUOTED_CHARACTERS, placeholder="…")
    return f"{choices}? {spot.place}: {sentence}"
