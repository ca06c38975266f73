"""Which verbs a French or Spanish phrase is the subject of. Word order outranks the parse."""

from docdecoder.languages.inflection.view import View
from docdecoder.languages.romance.phrases import NounGroup, NounGroups
from docdecoder.languages.romance.roles import NOMINAL, Role


def clause_head(view: View, verb: int) -> int:
    return view.head(verb) if view.relation(verb) in ("aux", "cop") else verb


def first_verb(view: View, head: int) -> int:
    return min([head, *view.children(head, "aux", "cop")])


def parsed_subjects(view: View, verb: int) -> list[int]:
    return view.children(clause_head(view, verb), "nsubj", "csubj")


def verbs_of_subject(phrases: NounGroups, phrase: NounGroup) -> list[int]:
    """The first verb of each group of verbs that has this phrase for its subject."""
    view, words = phrases.view, phrases.words
    form = view.form(phrase.head)
    if form.startswith("-"):
        return [phrase.head - 1]
    governed = phrases.is_governed(phrase.start)
    if governed and view.form(phrase.start) not in words["partitive_articles"]:
        return []
    following = phrases.after_clitics(phrase.end)
    adjacent = phrases.role(following) is Role.VERB or view.is_verb(following)
    if form in words["clitics"]:  # "vous" is an object if another subject comes first
        before = phrases.before_clitics(phrase.start)
        is_object = phrases.role(before) in NOMINAL or view.form(before) in words["relatives"]
        return [following] if adjacent and not is_object else []

    conjuncts = [view.head(at) for at in phrase.heads if view.relation(at) == "conj"]
    subjects = [at for at in phrase.heads + conjuncts if view.relation(at) == "nsubj"]
    verbs = [first_verb(view, view.head(at)) for at in subjects]
    inverted = any(verb < phrase.start for verb in verbs)
    is_object = phrases.role(phrase.start - 1) is Role.VERB and form not in words["subjects"]
    infinitive = view.feature(following, "VerbForm") == "Inf"
    if adjacent and not (governed or inverted or is_object or infinitive):
        return [following]
    if not verbs and not governed:
        verbs = _distant_verb(phrases, phrase)
    return [verb for verb in verbs if not _has_other_pronoun(phrases, verb, phrase)]


def _has_other_pronoun(phrases: NounGroups, verb: int, phrase: NounGroup) -> bool:
    before = phrases.before_clitics(verb)
    is_subject = phrases.view.form(before) in phrases.words["subjects"]
    return is_subject and before != phrase.head and not phrases.is_governed(before)


def _distant_verb(phrases: NounGroups, phrase: NounGroup) -> list[int]:
    """The verb of a phrase that opens the sentence, past its complements and relative clauses."""
    view = phrases.view
    if phrase.start > 0 or phrases.role(phrase.head) not in (Role.NOUN, Role.NAME):
        return []
    openers = phrases.words["relatives"] | phrases.words["relative_adverbs"]
    open_clauses = 0
    for index in range(phrase.end, len(view)):
        open_clauses += view.form(index) in openers
        if phrases.is_finite(index):
            if not open_clauses:
                taken = parsed_subjects(view, index) or view.feature(index, "Person") in ("1", "2")
                return [] if taken else [index]
            open_clauses -= 1
    return []


def drops_subject(phrases: NounGroups, verb: int) -> bool:
    """Whether a Spanish verb has no subject in its sentence."""
    if not phrases.lexicon.drops_subjects or not phrases.is_finite(verb):
        return False
    before = phrases.before_clitics(verb)
    if phrases.is_finite(before):
        return False
    if phrases.role(before) in NOMINAL and not phrases.is_governed(phrases.around(before).start):
        return False
    return not any(_may_be_subject(phrases, at, verb) for at in parsed_subjects(phrases.view, verb))


def _may_be_subject(phrases: NounGroups, index: int, verb: int) -> bool:
    """A bare noun after its verb is a predicate, whatever the parser says."""
    if phrases.role(index) in (Role.NOUN, Role.ADJECTIVE) and index > verb:
        return Role.DETERMINER in phrases.around(index).members.values()
    return phrases.view.upos(index) != "PUNCT"


def fellow_subjects(phrases: NounGroups, phrase: NounGroup, verb: int) -> list[NounGroup]:
    """The phrases coordinated with this one before a plural verb."""
    view = phrases.view
    if view.feature(verb, "Number") != "Plur":
        return []
    others = view.linked(phrase.heads, "conj")
    return [phrases.around(at) for at in others if phrases.role(at) in NOMINAL]


def shares_subject(phrases: NounGroups, verb: int, first: int) -> bool:
    """Whether a finite verb is coordinated with an earlier one and has no subject of its own."""
    view = phrases.view
    before = phrases.before_clitics(verb)
    if not phrases.is_link(before) or view.form(verb + 1).startswith("-"):
        return False
    subjects = parsed_subjects(view, verb)
    if view.form(before) == "," and view.relation(clause_head(view, verb)) != "conj":
        after_main_clause = view.relation(clause_head(view, first)) in ("root", "conj")
        if phrases.lexicon.drops_subjects or subjects or not after_main_clause:
            return False
    persons = {view.feature(at, "Person") for at in (verb, first)} - {None}
    return len(persons) < 2 and not any(at > before for at in subjects)
