"""A survey's entries and questions about people."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from docdecoder.core.project import Character, Project, Question, name_key
from docdecoder.pipeline.project.cast import Member, WorkCast
from docdecoder.pipeline.project.sightings import NARRATOR, READER, Name, Sightings, ask, times

_MINOR = 1 / 300  # of all the uses of names; a person with fewer is not listed
_RARE_NAME = 1 / 50  # of a person's uses; such a spelling is not listed
_RARE_DESCRIPTION = 1 / 12  # likewise


class PeopleSurvey:
    """`project` is the given one with the people who were found."""

    def __init__(self, project: Project, sightings: Sightings) -> None:
        self._earlier, self._sightings, self._cast = project, sightings, WorkCast(sightings)
        self._gendered = Counter(name for name, _ in sightings.gendered)
        self._names: dict[Member, str] = {}  # of those who are listed
        people = {one.name: one for one in project.people}
        for member, entry in self._entries():
            self._names[member], people[entry.name] = entry.name, entry
        self.project = replace(project, people=tuple(people.values()))
        names = (name for member in self._cast.people for name in member.uses)
        self.words = {word for name in names for word in str(name).split()}

    def name(self, name: Name) -> str:
        """As the project has it; empty for somebody who is too minor to be listed."""
        if (member := self._cast.member(name)) in self._names:
            return self._names[member]
        is_listed = name.title == "the" or name in (NARRATOR, READER)
        return (
            self.project.main_name(str(name))
            if is_listed or self._earlier.person(str(name))
            else ""
        )

    def questions(self) -> Iterator[Question]:
        places = defaultdict(list)
        for name, spot in self._sightings.gendered:
            member = self._cast.member(name)
            is_shown = name.title == "the" and member and member.signs
            if (subject := self.name(name)) and not is_shown:
                places[subject].append(spot)
        for subject, spots in places.items():
            if not subject.startswith("the "):
                yield ask("gender", subject, "female, male or neutral", spots)
            elif len(spots) > 1:
                yield ask("who", subject, "a name, or a gender", spots)

    def _entries(self) -> Iterator[tuple[Member, Character]]:
        least = _MINOR * sum(one.count for one in self._cast.people)
        talking = (name for one in self._sightings.address for name in one[:2] if name)
        involved = set(map(self._cast.member, (*talking, *self._gendered)))
        ignored = set(map(name_key, self._earlier.ignored))
        for member in self._cast.people:
            found = self._character(member)
            found = found._replace(also=tuple(n for n in found.also if name_key(n) not in ignored))
            is_minor = member.count < least or not (member.sign or member in involved)
            if known := self._known(member):
                yield member, self._with_news(known, found)
            elif not is_minor and name_key(found.name) not in ignored:
                yield member, found

    def _character(self, member: Member) -> Character:
        common = [one for one in member.names if len(member.uses[one]) >= _RARE_NAME * member.count]
        full = [one for one in member.names if " " in one.words][:1]
        name, *others = map(str, dict.fromkeys((*common, *full)))
        also = (*others, *self._descriptions(member))
        if sign := member.sign:
            return Character(name, sign.gender, also, sign.spot.cite(f"“{sign.word}”", "in"))
        return Character(name, None, also, times(member.count, member.first_use))

    def _descriptions(self, member: Member) -> Iterator[str]:
        """Those that are given to nobody else, and never to somebody of another gender."""
        given = [(one, self._cast.member(one.name)) for one in self._sightings.descriptions]
        for noun in dict.fromkeys(one.noun for one, bearer in given if bearer is member):
            name = Name("the", noun)
            alone = self._cast.member(name) or Member()
            genders = {one.gender for one in alone.signs if not one.is_drafted}
            uses = self._gendered[name] + sum(
                one.is_definite for one, _ in given if one.noun == noun
            )
            is_own = all(bearer is member for one, bearer in given if one.noun == noun)
            if is_own and genders <= {member.gender} and uses >= _RARE_DESCRIPTION * member.count:
                yield str(name)

    def _known(self, member: Member) -> Character | None:
        """The earlier entry with their usual name, or with another one and their gender."""
        usual, *others = (self._earlier.person(str(name)) for name in member.names)
        alike = (one for one in others if one and len({one.gender, member.gender} - {None}) < 2)
        return usual or next(alike, None)

    def _with_news(self, known: Character, found: Character) -> Character:
        if known.gender and not known.found:
            return known
        listed = {name_key(name) for one in self._earlier.people for name in one.names}
        news = (name for name in found.names if name_key(name) not in listed)
        known = known._replace(also=(*known.also, *news))
        is_settled = found.gender and not known.gender
        return known._replace(gender=found.gender, found=found.found) if is_settled else known
