"""The people of a whole work: which names are one person's, and what shows that person's gender."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from docdecoder.analysis.english import lexicon
from docdecoder.core.document import PersonGender
from docdecoder.core.logistic import log_odds
from docdecoder.core.project import name_key
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.pipeline.project.sightings import GenderSign, Name, NameUse, Sightings, Spot

_SUREST = 0.97  # of one sign
_SETTLED = 1.7  # nats by which the signs favour a gender, which is 85%
_MOSTLY = 0.75  # of their weight
_TOGETHER = 0.02  # of the rarer name's uses; two names that share more sentences are two people
_PERSONAL = 0.2  # of a name's uses that are plainly of a person; twice as many if it has no gender
_STRAY = 0.05  # of the uses of a name; an ordinary word beside fewer of them is no part of it
_DOMINANT = 3  # times as many uses as the next bearer of a name
_MARRIED = frozenset(["mrs", "madame", "mme", "frau", "señora", "signora", "lady"])


@dataclass(eq=False)
class Member:
    uses: dict[Name, list[NameUse]] = field(default_factory=dict)
    signs: list[GenderSign] = field(default_factory=list)

    @property
    def count(self) -> int:
        return sum(map(len, self.uses.values()))

    @property
    def names(self) -> list[Name]:
        """The commonest first."""
        return sorted(self.uses, key=lambda name: -len(self.uses[name]))

    @property
    def first_use(self) -> Spot:
        return self.uses[self.names[0]][0].spot

    @property
    def is_person(self) -> bool:
        uses = [one.is_person for own in self.uses.values() for one in own]
        return sum(uses) >= len(uses) * (_PERSONAL if self.sign else 2 * _PERSONAL)

    @property
    def sign(self) -> GenderSign | None:
        """The best one for their gender, if a title or the signs together settle it."""
        for name in self.names:
            if gender := lexicon.title_gender(name.title.lower()):
                return GenderSign(name, gender, 1.0, name.title, self.uses[name][0].spot)
        weights: dict[PersonGender, float] = defaultdict(float)
        for one in self.signs:
            chance = min(max(one.confidence, 1 / 2), _SUREST)
            weights[one.gender] += log_odds(chance)
        total, best = sum(weights.values()), max(weights, key=weights.__getitem__, default=None)
        if best is None or 2 * weights[best] - total < _SETTLED or weights[best] < _MOSTLY * total:
            return None
        own = (one for one in self.signs if one.gender == best)
        return max(own, key=lambda one: (not one.is_drafted, round(one.confidence, 1)))

    @property
    def gender(self) -> PersonGender | None:
        return sign.gender if (sign := self.sign) else None

    def absorb(self, other: "Member") -> None:
        self.uses |= other.uses
        self.signs += other.signs


class WorkCast:
    """Full names come first, and each shorter one goes to its likeliest bearer, or to nobody."""

    def __init__(self, sightings: Sightings) -> None:
        forms: dict[Name, Member] = defaultdict(Member)
        self._trimmed = _trimmed(Counter(use.name for use in sightings.names))
        for use in sightings.names:
            name = self._trimmed[use.name]
            forms[name].uses.setdefault(name, []).append(use)
        for sign in sightings.signs:
            forms[self._trimmed.get(sign.name, sign.name)].signs.append(sign)
        self._forms = dict(forms)
        self._members: dict[Name, Member] = {}
        self._bearers: dict[str, list[Member]] = defaultdict(list)  # by first and last word
        named = (name for name, form in forms.items() if form.uses)
        for name in sorted(named, key=lambda one: (_stage(one), -forms[one].count)):
            member = self._bearer(name) or Member()
            member.absorb(forms[name])
            self._members[name] = member
            for word in {name.words.split()[0], name.words.split()[-1]}:
                if member not in self._bearers[word]:
                    self._bearers[word].append(member)

    @cached_property
    def people(self) -> list[Member]:
        """The most often named first."""
        members = dict.fromkeys(self._members.values())
        people = (one for one in members if one.is_person and not self._is_family(one))
        return sorted(people, key=lambda one: -one.count)

    def _is_family(self, member: Member) -> bool:
        """As "the Hamiltons" are, or a bare "Hamilton" who may be any of them."""
        name, *others = member.names
        surname = name.words.removesuffix("s")
        kin = {*self._bearers[name.words], *self._bearers[surname]} - {member}
        is_open = surname != name.words or not name.title
        return is_open and not others and any(_surnames(one) & {name.words, surname} for one in kin)

    def member(self, name: Name) -> Member | None:
        """A description or the narrator is a member with no uses."""
        name = self._trimmed.get(name, name)
        return self._members.get(name) or self._forms.get(name)

    def _bearer(self, name: Name) -> Member | None:
        form, words = self._forms[name], name.words.split()
        rivals = dict.fromkeys([*self._bearers[words[0]], *self._bearers[words[-1]]])
        fitting = [one for one in rivals if _may_bear(one, name, form)]
        # A first name goes before a surname, and a title that is known before one that is not.
        given = [one for one in fitting if words[0] in _first_names(one)]
        apart = [one for one in fitting if not _are_together(one, form)]
        titled = [one for one in apart if name.title and name.title in dict(one.names)]
        candidates = given or titled or apart or self._by_pet_name(name)
        if not candidates:
            return None
        best, *others = sorted(candidates, key=lambda one: -one.count)
        lead = 1 if given else _DOMINANT
        return best if all(best.count > lead * one.count for one in others) else None

    def _by_pet_name(self, name: Name) -> list[Member]:
        """Kit may be Kitty, and Kitty may be Kit."""
        form, stem = self._forms[name], re.sub(r"(.)\1?(?:y|ie)$", r"\1", name.words)
        forms = [stem, *(stem + double + end for double in ("", stem[-1]) for end in ("y", "ie"))]
        kin = dict.fromkeys(one for pet in forms for one in self._bearers[pet])
        alike = (one for one in kin if form.gender and one.gender == form.gender and not name.title)
        return [one for one in alike if not _are_together(one, form)]


def _trimmed(counts: Counter[Name]) -> dict[Name, Name]:
    """Each name in its usual spelling, less the words that a parser adds: "Dearest Lucy"."""
    by_word: Counter[str] = Counter()
    for name, count in counts.items():
        by_word.update(dict.fromkeys(name.words.split(), count))
    trimmed, spellings = {}, dict[str, Name]()
    for name, count in counts.most_common():
        words = name.words.split()
        commonest = max(by_word[word] for word in words)
        kept = [
            word
            for word in words
            if by_word[word] > max(count, _STRAY * commonest)
            or commonest * _STRAY < count
            or not _is_ordinary(word)
        ]
        own = Name.parse(" ".join(kept))
        own = own if own.title else own._replace(title=name.title)
        trimmed[name] = spellings.setdefault(name_key(str(own)), own)
    return trimmed


def _is_ordinary(word: str) -> bool:
    word = word.lower()
    is_name = lexicon.is_title(word) or word in lexicon.word_list("given_names")
    return word in word_list("en") and not is_name


def _stage(name: Name) -> tuple[bool, bool, bool]:
    """Full names come first, then bare ones, and last those that a wife takes from her husband."""
    is_short = " " not in name.words
    return is_short, is_short and bool(name.title), _is_married(name)


def _surnames(member: Member) -> set[str]:
    return {one.words.split()[-1] for one in member.uses if one.title or " " in one.words}


def _is_married(name: Name) -> bool:
    return name.title.lower() in _MARRIED


def _first_names(member: Member) -> set[str]:
    return {
        one.words.split()[0] for one in member.uses if " " in one.words and not _is_married(one)
    }


def _may_bear(member: Member, name: Name, form: Member) -> bool:
    if len({member.gender, form.gender} - {None}) > 1:
        return False
    words, known = name.words.split(), [one.words.split() for one in member.uses]
    namesakes = [one for one in member.uses if one.words.split()[-1] == words[-1]]
    titled = [name, *namesakes] if name.title else []
    if any(map(_is_married, titled)) and any(one.title == "Miss" for one in titled):
        return False
    if len(words) > 1:
        return any((own[0], own[-1]) == (words[0], words[-1]) for own in known)
    # Mrs Lee is more often the wife or mother of a Lee than one whose gender we do not know.
    is_wife = _is_married(name) and member.gender is None
    return not is_wife and any(words[0] in (own[0], own[-1]) for own in known)


def _are_together(one: Member, other: Member) -> bool:
    shared = _sentences(one.uses.values()) & _sentences(other.uses.values())
    return len(shared) > max(1, _TOGETHER * min(one.count, other.count))


def _sentences(uses: Iterable[Sequence[NameUse]]) -> set[tuple[Spot, bool]]:
    return {(one.spot, one.is_narrated) for own in uses for one in own}
