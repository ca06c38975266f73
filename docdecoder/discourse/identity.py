"""Which names and descriptions stand for the same one. Pronouns are linked later."""

from collections import defaultdict
from dataclasses import dataclass, field

from docdecoder.discourse.lexicon import word_list
from docdecoder.discourse.phrases import Phrase, Text
from docdecoder.document import PersonGender

_NAME_SUFFIXES = ("jr", "jr.", "sr", "sr.", "ii", "iii")
_RIVALS_COMPARED = 20  # the latest ones with the same word; it keeps long documents linear


@dataclass(eq=False)
class Referent:
    phrases: list[Phrase] = field(default_factory=list)  # in text order
    marked: Phrase | None = None  # the first whose own words show a gender: "Ms Lee", "aunt"
    name: tuple[str, ...] = ()  # the fullest one
    is_person: bool = False

    @property
    def gender(self) -> PersonGender | None:
        return self.marked.gender if self.marked else None

    def add(self, phrase: Phrase) -> None:
        self.phrases.append(phrase)
        if phrase.gender and not self.marked:
            self.marked = phrase
        if phrase.kind == "name" and len(phrase.words) > len(self.name):
            self.name = phrase.words
        self.is_person |= phrase.animacy == "person"


def find_referents(text: Text) -> dict[Phrase, Referent]:
    """Every phrase's referent. A pronoun has one of its own, shared with its predicates."""
    referents: dict[Phrase, Referent] = {}
    earlier: dict[tuple[str, str], list[Phrase]] = defaultdict(list)  # by kind and word

    for phrases in text.phrases:
        for group in _descriptions(phrases):
            gender = next((phrase.gender for phrase in group if phrase.gender), None)
            referent = None
            # A description finds an earlier referent only where no name or pronoun can.
            anchor = next((p for p in group if p.kind == "name"), group[0])
            if group[0].kind != "pronoun":
                rivals = [
                    other
                    for word in anchor.words
                    for other in earlier[anchor.kind, word][-_RIVALS_COMPARED:]
                    if other.plural == anchor.plural
                    and (not gender or referents[other].gender in (None, gender))
                ]
                match = _match_name if anchor.kind == "name" else _match_description
                referent = match(anchor, sorted(rivals, key=lambda p: p.ref), referents)
            referent = referent or Referent()
            for phrase in sorted(group, key=lambda p: p.ref):
                referent.add(phrase)
                referents[phrase] = referent
                if _can_be_taken_up(phrase):
                    for word in phrase.words:
                        earlier[phrase.kind, word].append(phrase)
    return referents


def _descriptions(phrases: list[Phrase]) -> list[list[Phrase]]:
    """A sentence's phrases in groups: first the one described, then what is said of it."""
    groups: dict[Phrase, list[Phrase]] = {}
    for phrase in phrases:
        path = [phrase]
        while (described := path[-1].describes) and described not in path:
            if not _fits(path[-1], described):
                break
            path.append(described)
        group = groups.setdefault(path[-1], [path[-1]])
        if phrase is not path[-1]:
            group.append(phrase)
    placed = {phrase for group in groups.values() for phrase in group[1:]}
    return [group for group in groups.values() if group[0] not in placed or len(group) > 1]


def _fits(description: Phrase, described: Phrase) -> bool:
    """In "the problem was the driver" and "he is not my aunt" the two are not one person."""
    if description.gender and (
        described.gender not in (None, description.gender) or _is_denied(description)
    ):
        return False
    return described.animacy != "thing" or description.animacy == "thing"


def _is_denied(phrase: Phrase) -> bool:
    return any(word.lemma in ("not", "never", "no") for word in phrase.node.dependents)


def _can_be_taken_up(phrase: Phrase) -> bool:
    return phrase.kind != "pronoun" and not _is_denied(phrase) and phrase.determiner != "other"


def _match_name(
    phrase: Phrase, rivals: list[Phrase], referents: dict[Phrase, Referent]
) -> Referent | None:
    """A shorter form of a name goes to its first bearer: "Curie" is whom the text is about."""
    matches = [
        referents[other] for other in rivals if _same_name(phrase.words, referents[other].name)
    ]
    same_form = [referents[other] for other in rivals if other.words == phrase.words]
    if phrase.gender:
        matches.sort(key=lambda referent: referent.gender != phrase.gender)
    elif same_form and same_form[-1] in matches:
        return same_form[-1]
    return matches[0] if matches else None


def _same_name(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    short, full = sorted((one, other), key=len)
    if len(short) == 1:
        names = [word for word in full if word not in _NAME_SUFFIXES] or full
        return short[0] in (names[0], names[-1])
    return set(short) <= set(full) and short[-1] == full[-1]


def _match_description(
    phrase: Phrase, rivals: list[Phrase], referents: dict[Phrase, Referent]
) -> Referent | None:
    """The one earlier referent that "the pilot" can take up. Between two, it takes neither."""
    if phrase.determiner not in ("the", "this", "possessed") and not (
        phrase.determiner == "none" and phrase.gender  # "Mum"
    ):
        return None
    own = _restrictions(phrase)
    for other in reversed(rivals):
        if other.determiner == phrase.determiner and _restrictions(other) == own:
            if not other.describes and _qualities(other) == _qualities(phrase):
                return referents[other]
        elif other.determiner == "a" and not other.describes:
            break  # a newcomer
    matches = {
        referents[other]
        for other in rivals
        if own <= _restrictions(other)
        and (not _qualities(other) or _qualities(phrase) <= _qualities(other))
        # In "she is a writer and admires the writer" they are two.
        and not (other.describes and other.ref.sentence == phrase.ref.sentence)
    }
    return matches.pop() if len(matches) == 1 else None


def _restrictions(phrase: Phrase) -> set[str]:
    """The words that pick a referent out from others of its kind."""
    modifiers = phrase.node.children("compound", "nmod", "nmod:poss", "nummod")
    return {word.lemma for word in modifiers} | (
        _adjectives(phrase) & word_list("contrastive_adjectives")
    )


def _qualities(phrase: Phrase) -> set[str]:
    return _adjectives(phrase) - word_list("contrastive_adjectives")


def _adjectives(phrase: Phrase) -> set[str]:
    return {word.lemma for word in phrase.node.children("amod")}
