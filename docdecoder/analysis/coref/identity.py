"""Which names and descriptions stand for the same one. Pronouns are linked later."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import zip_longest

from docdecoder.analysis.english.lexicon import animacy, usual_gender, word_list
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.core.document import PersonGender

_NAME_SUFFIXES = ("jr", "jr.", "sr", "sr.", "ii", "iii")
_LEAD_SENTENCES = 3
_LEANING = 2  # more pronouns of one gender than of the other, after a name
_SIGNS: dict[PersonGender | None, int] = {"female": 1, "male": -1, None: 0}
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
    leanings = _leanings(text)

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
                    and not _are_namesakes(anchor, other, leanings)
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
    _join_headline(text, referents)
    return referents


def shared_surnames(referents: Iterable[Referent]) -> set[tuple[str]]:
    """Those with two bearers, or with one who is brought in as a relative: "his wife Ana Roy"."""
    bearers: Counter[str] = Counter()
    for referent in set(referents):
        if referent.is_person and len(referent.name) > 1:
            is_relative = referent.marked is not None and any(
                word.upos == "PRON" for word in referent.marked.node.children("nmod:poss")
            )
            bearers[referent.name[-1]] += 1 + is_relative
    return {(surname,) for surname, count in bearers.items() if count > 1}


def _leanings(text: Text) -> dict[tuple[str, ...], PersonGender]:
    """The gender that a name without a title seems to have, by the pronouns that follow it.

    It is too rough to be evidence, and only keeps Newland Archer from becoming Mrs Archer.
    """
    women: Counter[tuple[str, ...]] = Counter()  # less the men
    for phrases in text.phrases:
        people = [one for one in phrases if one.animacy != "thing" and not one.describes]
        for name, following in zip_longest(people, people[1:]):
            if name.kind == "name" and not name.gender:
                if name.words not in women and len(name.words) > 1:
                    women[name.words] = _LEANING * _SIGNS[usual_gender(name.words[0])]
                if following and following.is_he_or_she and name.role == "subject":
                    women[name.words] += _SIGNS[following.gender]
    return {name: "female" if n > 0 else "male" for name, n in women.items() if abs(n) >= _LEANING}


def _are_namesakes(
    one: Phrase, other: Phrase, leanings: Mapping[tuple[str, ...], PersonGender]
) -> bool:
    titled, plain = (one, other) if one.gender else (other, one)
    if one.kind != "name" or titled.gender not in ("female", "male") or plain.gender:
        return False
    return leanings.get(plain.words, titled.gender) != titled.gender


def _descriptions(phrases: list[Phrase]) -> list[list[Phrase]]:
    """A sentence's phrases in groups: first the one described, then what is said of it."""
    group_of = {phrase: [phrase] for phrase in phrases}
    for phrase in phrases:
        if phrase.describes:
            own, described = group_of[phrase], group_of[phrase.describes]
            if own is not described and _fits(own, described):
                described += own
                group_of.update(dict.fromkeys(own, described))
    return [group for phrase, group in group_of.items() if group[0] is phrase]


def _fits(description: list[Phrase], described: list[Phrase]) -> bool:
    """In "the problem was the driver" and "he is not my aunt" the two are not one person."""
    both = description + described
    return (
        len({phrase.gender for phrase in both} - {None}) < 2
        and sum(phrase.kind == "name" for phrase in both) < 2
        and not (description[0].gender and _is_denied(description[0]))
        and (described[0].animacy != "thing" or description[0].animacy == "thing")
    )


def _is_denied(phrase: Phrase) -> bool:
    """Or left open: "a man or a woman"."""
    node = phrase.node
    joints = (cc.lemma for word in (node, *node.children("conj")) for cc in word.children("cc"))
    is_open = phrase.gender is not None and "or" in joints
    return is_open or any(word.lemma in ("not", "never", "no") for word in node.dependents)


def _can_be_taken_up(phrase: Phrase) -> bool:
    is_metaphor = phrase.describes and phrase.animacy == "thing"  # "she is a rock"
    return not (
        phrase.kind == "pronoun"
        or is_metaphor
        or _is_denied(phrase)
        or phrase.determiner == "other"
    )


def _match_name(
    phrase: Phrase, rivals: list[Phrase], referents: dict[Phrase, Referent]
) -> Referent | None:
    """A shorter form of a name goes to its first bearer: "Curie" is whom the text is about."""
    matches = [
        referents[other]
        for other in rivals
        if _same_name(phrase.words, referents[other].name)
        # "Roy and his wife, Ana Roy": nobody is introduced in the sentence that names them.
        and not (other.ref.sentence == phrase.ref.sentence and len(other.words) < len(phrase.words))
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


def _join_headline(text: Text, referents: dict[Phrase, Referent]) -> None:
    """A headline leaves out articles, and its "Mayor" is the one whom the story brings in."""
    if not text.sentences or text.sentences[0].text.endswith((".", "!", "?", ",", ":", '"', "”")):
        return
    lead = [phrase for phrases in text.phrases[1 : 1 + _LEAD_SENTENCES] for phrase in phrases]
    for phrase in text.phrases[0]:
        own, word = referents[phrase], phrase.words[-1]
        if phrase.plural or phrase.kind == "pronoun" or animacy(word) != "person" or own.gender:
            continue
        bearers = {
            referents[other]
            for other in lead
            if not other.plural and word in (*other.words, *_titles(other))
        }
        if len(bearers) == 1 and own not in bearers and phrase.determiner == "none":
            main = bearers.pop()
            for one in own.phrases:
                main.add(one)
                referents[one] = main
            main.phrases.sort(key=lambda one: one.ref)


def _titles(name: Phrase) -> list[str]:
    titles = name.node.children("nmod:desc", "compound") if name.kind == "name" else []
    return [word.form.lower() for word in titles]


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
