"""What hangs on a French or Spanish noun phrase from outside it."""

from collections.abc import Iterator

from docdecoder.languages.romance.phrases import NounGroup, NounGroups
from docdecoder.languages.romance.roles import NOMINAL, Role

_LOOSE_RELATIONS = ("nmod", "dep", "flat", "amod", "acl")  # what parsers make of an apposition


def partitive(phrases: NounGroups, phrase: NounGroup) -> NounGroup | None:
    """The plural that a pronoun picks from and agrees with, as in "l'un d'entre eux"."""
    view, words = phrases.view, phrases.words
    start = phrase.end + (phrases.role(phrase.end) is not Role.DETERMINER)
    is_among = view.form(start) == "entre"
    picks = is_among or view.form(phrase.head) in words["one_of"]
    is_pronoun = phrases.role(phrase.head) is Role.PRONOUN
    if not (picks and is_pronoun and view.form(phrase.end) in words["partitives"]):
        return None
    whole = phrases.starting_at(start + is_among)
    if whole is None or whole.number != "Plur":
        return None
    # "L'une des fondateurs" picks a woman from a mixed group.
    return whole if len(phrases.genders(phrase.members | whole.members)) < 2 else None


def appositions(phrases: NounGroups, phrase: NounGroup) -> Iterator[NounGroup]:
    """A name's descriptions, and a description's name. Two descriptions may be a list."""
    view = phrases.view
    linked = view.linked(phrase.members, "appos")
    others = [phrases.around(at) for at in linked if phrases.role(at) in (Role.NOUN, Role.NAME)]
    for other in others + _description_after_name(phrases, phrase):
        if other.head in phrase.members or other.number != phrase.number:
            continue
        second = max(phrase.start, other.start)
        set_off = view.form(second - 1) in (",", "(") and not phrases.is_governed(second)
        description = other if phrase.has_name else phrase
        if set_off and phrase.has_name != other.has_name and phrases.names_person(description):
            yield other


def _description_after_name(phrases: NounGroups, name: NounGroup) -> list[NounGroup]:
    view = phrases.view
    if not name.has_name or view.form(name.end) != "," or phrases.is_governed(name.start):
        return []
    other = phrases.starting_at(name.end + 1)
    if other is None:
        return []
    before_verb = view.form(other.end) == "," and phrases.is_finite(
        phrases.after_clitics(other.end + 1)
    )
    return [other] if before_verb or view.relation(other.head) in _LOOSE_RELATIONS else []


def detached_modifiers(phrases: NounGroups, phrase: NounGroup) -> Iterator[int]:
    """The words that may be its adjectives or participles, though they stand apart from it."""
    view = phrases.view
    candidates = [at for head in phrase.heads for at in view.children(head, "amod", "acl", "appos")]
    if view.form(phrase.end) in (",", "(") and not phrases.is_governed(phrase.start):
        following = view.skip(phrase.end + 1, phrases.is_adverb)
        if view.relation(following) != "advcl" or view.relation(phrase.head) == "nsubj":
            candidates.append(following)
    has_complement = view.form(phrase.end) in phrases.words["partitives"]
    if has_complement and phrases.role(phrase.end + 1) is Role.NOUN:
        candidates.append(phrase.end + 2)  # "un homme d'affaires russe"
    for index in candidates:
        elsewhere = phrases.starting_at(index) or _has_nearer_noun(phrases, index, phrase)
        # Just before a name stands its verb: "écrit Marie", "j'ai croisé Marie".
        elsewhere = elsewhere or (index == phrase.start - 1 and phrase.has_name)
        if index not in phrase.members and not elsewhere:
            yield index


def _has_nearer_noun(phrases: NounGroups, adjective: int, phrase: NounGroup) -> bool:
    """In "le chef du projet européen", the adjective is likelier to be the project's."""
    view = phrases.view
    if view.form(view.skip(adjective - 1, phrases.is_adverb, -1)) == ",":
        return False
    nouns = (at for at in range(phrase.end, adjective) if phrases.role(at) is Role.NOUN)
    return any(
        phrases.may_agree(adjective, Role.ADJECTIVE, *phrases.grammar(at, Role.NOUN))
        for at in nouns
    )


def relative_pronouns(phrases: NounGroups, phrase: NounGroup) -> Iterator[int]:
    view = phrases.view
    for pronoun in view.find(phrases.words["relatives"], phrase.end, len(view)):
        start = pronoun - (phrases.role(pronoun - 1) is Role.DETERMINER)  # ", con el que"
        start -= view.form(start - 1) in phrases.words["prepositions"]
        start -= view.form(start - 1) == ","
        verb = view.head(pronoun)
        antecedent = view.head(verb)
        if start == phrase.end:
            earlier = phrases.role(antecedent) in NOMINAL and antecedent < phrase.start
            if (
                not (earlier and phrases.is_governed(phrase.start))
                and view.relation(verb) != "ccomp"
            ):
                yield pronoun
        elif antecedent in phrase.heads and view.relation(verb) == "acl":
            yield pronoun
