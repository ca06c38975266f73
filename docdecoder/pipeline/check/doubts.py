"""What speaks against changing a word, by the parses, the word list and the English.

Each witness errs alone: taggers on conversation, the aligner on free translations. So doubts are
weighed in nats and added up, and a witness in the word's favour counts against them.
"""

from collections.abc import Iterator

import regex

from docdecoder.analysis.english.grammar import SUBJECTS, described_by, subject_of
from docdecoder.analysis.english.lexicon import FIRST_PERSON, SECOND_PERSON, animacy, is_title
from docdecoder.analysis.english.predicates import is_active
from docdecoder.analysis.syntax import ROOT, Word
from docdecoder.analysis.trees import VERBAL, Node
from docdecoder.features.address.cues import Source
from docdecoder.languages.address.wording import Cue
from docdecoder.languages.forms import Reading
from docdecoder.languages.registry import language_of
from docdecoder.pipeline.check.edited import Change, Edited

LIMIT = 8.0  # a word fails with this much against it, less the judge's preference for it
_STRONG = LIMIT / 2  # two such witnesses need no judge
_WEAK = 1.5
_CERTAIN = 100.0  # no judge overrules it

_AGREEING_KINDS = ("gender", "clash", "pronoun")
_JOINING = ("ADP", "SCONJ", "CCONJ")
_NOUNS = ("NOUN", "PROPN")
_CONTENT = (*_NOUNS, "ADJ", "ADV", "VERB", "AUX")
_DEPICTIVES = ("alone", "together", "first", "last")  # adverbs that become adjectives
_OF_LISTENER: tuple[Cue, ...] = ("subject", "verb", "command", "object", "owner")
_USUAL = 20.0  # the least affinity of two words that the aligner has seen together
_LINKED = 0.2  # the probability of a link that counts
_WORD = regex.compile(r"\p{L}[\p{L}*:·]{3,}")

Doubt = tuple[str, float]  # its cause, and its weight


def doubts_about(edited: Edited, change: Change) -> dict[str, float]:
    if is_term(edited, change):
        return dict(_of_term(edited, change))
    word = edited.words[change.word]
    is_copied = any(_is_name(node) and node.form == word.form for node in edited.english)
    if is_copied and word.upos not in ("DET", "PRON", *_JOINING):
        return {"it is a name": _CERTAIN}
    find = _of_address if edited.trial.kind == "address" else _of_agreement
    return dict(find(edited, change))


def needs_judge(doubts: dict[str, float]) -> bool:
    weights = doubts.values()
    return (sum(weights) > 0 or _STRONG in weights) and _CERTAIN not in weights


def is_term(edited: Edited, change: Change) -> bool:
    """Whether a change puts in another word, which the judge must not refuse for being rare."""
    if edited.trial.kind in (*_AGREEING_KINDS, "address"):
        return False
    start, end, new = change.replacement
    old = edited.before.text[start:end].strip()
    anchor = None if edited.anchor is None else edited.words[edited.anchor]
    is_anchor = anchor is not None and start < anchor.end and anchor.start < end
    is_small = edited.words[change.word].upos in ("DET", *_JOINING)
    return is_anchor or not (is_small or new.strip() in edited.morphology.other_genders(old))


def _of_term(edited: Edited, change: Change) -> Iterator[Doubt]:
    english, word = edited.english[edited.trial.word], edited.words[change.word]
    if english.upos == "NOUN" and change.replacement.text and change.word == edited.anchor:
        is_verb = word.feats.get("VerbForm") == "Fin"
        is_other = is_verb or word.upos in ("PRON", "DET", *_JOINING)
        if is_other and edited.morphology.read_alone(word.form).upos not in _NOUNS:
            yield "it replaces no noun", _CERTAIN


def _of_agreement(edited: Edited, change: Change) -> Iterator[Doubt]:
    index, morphology = change.word, edited.morphology
    word, reading = edited.words[index], edited.old_reading(index)
    english = edited.translated_by(index)
    alone = morphology.read_alone(word.form)
    if reading.upos == "PRON":
        yield from _of_pronoun(edited, change)
    elif alone.upos == "DET" or (word.upos in ("DET", *_JOINING) and index + 1 in edited.changed):
        return  # it follows its noun, or the sound of the next word
    elif edited.trial.kind == "gender" and _is_in_complement(edited, index):
        yield "it belongs to what a person's noun is of", _CERTAIN
    elif edited.trial.kind == "gender" and _takes_up_a_thing(edited, index):
        yield "it stands for a thing that is named before it", _CERTAIN
    elif _has_no_gender(word) or not _names_person(edited, english, reading):
        content = [node for node in english if node.upos in _CONTENT]
        if any(_describes(edited, node, word) for node in content):
            yield "the English describes the referent", -_STRONG
        else:
            yield "the English does not describe the referent", _STRONG if content else _WEAK
        if _translates_adverb(edited, word):
            yield "it is the usual translation of an adverb", _STRONG
        if _has_no_gender(word):
            yield "its part of speech has no gender", _STRONG
        if _is_bare_complement(edited, index) and alone.upos == "NOUN":
            yield "it is a noun after a preposition", 2 * LIMIT if alone.fixed else _STRONG
        yield from _of_new_form(edited, change)


def _has_no_gender(word: Word) -> bool:
    return word.upos in ("ADV", *_JOINING) or word.feats.get("VerbForm") in ("Fin", "Ger")


def _translates_adverb(edited: Edited, word: Word) -> bool:
    """By the aligner's table, since an adverb moves too far to be linked."""
    affinity, english = edited.before.language.aligner.affinity, edited.before.source.words
    best, index = max((affinity(one, word), at) for at, one in enumerate(english))
    node = edited.english[index]
    is_adverb = node.upos == "ADV" and not node.children("cop") and node.lemma not in _DEPICTIVES
    linked = (edited.words[at] for own, at in edited.before.links if own == index)
    is_taken = any(other.upos == "ADV" and other is not word for other in linked)
    return is_adverb and best >= _USUAL and not is_taken


def _is_name(node: Node) -> bool:
    form = node.form.lower()
    is_bare = node.upos == "PROPN" and not node.children("det")  # not "the first Israeli"
    return is_bare and not is_title(form) and animacy(form) != "person"


def _names_person(edited: Edited, english: list[Node], reading: Reading) -> bool:
    """Such a noun is in no doubt, so that the judge has no say in who may be an engineer."""
    own = (node for node in english if node.upos in _NOUNS and node.index in edited.own)
    is_told = any(node.deprel != "compound" for node in own)  # not "host country"
    return reading.upos == "NOUN" and (is_told or not (reading.guessed or reading.fixed))


def _describes(edited: Edited, node: Node, word: Word) -> bool:
    """Whether an English word is the referent or is said of it, so that `word` may agree."""
    if node.upos == "ADV" and not node.children("cop"):
        holder = subject_of(node.head) if node.head and node.lemma in _DEPICTIVES else None
        return holder is not None and holder.index in edited.own
    if node.deprel == "compound" and node.upos == "NOUN":
        return False
    holders = (node, node.head if node.deprel == "amod" else subject_of(node), described_by(node))
    is_own = any(one is not None and one.index in edited.own for one in holders)
    is_verbal = is_active(node) or node.upos == "AUX"
    return is_own and (not is_verbal or word.feats.get("VerbForm") == "Part")


def _is_bare_complement(edited: Edited, index: int) -> bool:
    """As in "en retard", and not in "comme avocat"."""
    before, language = edited.words[max(index - 1, 0)], language_of(edited.before.language.code)
    is_article = edited.morphology.read_alone(before.form).upos == "DET"
    return before.upos == "ADP" and not (is_article or before.form.lower() in language.role_markers)


def _is_in_complement(edited: Edited, index: int) -> bool:
    """In "un professeur de droit public", neither of the last two words is said of the person."""
    words, noun = edited.words, index
    while noun > 0 and words[noun].upos in ("ADJ", "CCONJ"):
        noun -= 1
    if noun < 2 or words[noun].upos not in _NOUNS or not _is_bare_complement(edited, noun):
        return False
    head = edited.old_reading(noun - 2)
    if head.upos != "NOUN" or head.fixed or head.guessed:
        return False  # "un poste de directeur" may well be the person's
    own, other = (edited.morphology.read_alone(words[at].form.lower()) for at in (index, noun))
    return own.gender == other.gender


def _takes_up_a_thing(edited: Edited, index: int) -> bool:
    """As the last word of "la directora del museo, quizá el único" does.

    The person's noun has the new gender already, so the old one was chosen for the thing.
    """
    words, old = edited.words, edited.old_reading(index)
    opener = next((one for one in words[: max(index - 1, 0)][::-1] if one.upos != "ADV"), None)
    is_set_off = opener is not None and opener.form == "," and words[index - 1].upos == "DET"
    if not is_set_off or edited.morphology.read_alone(old.form).upos != "ADJ":
        return False
    nouns = [edited.old_reading(at) for at in range(index) if words[at].upos in _NOUNS]
    people = [one for one in nouns if one.upos == "NOUN" and not one.fixed]
    if not people or people[-1].gender != edited.new_reading(index).gender:
        return False
    return any(one.gender == old.gender for one in nouns[nouns.index(people[-1]) :])


def _of_pronoun(edited: Edited, change: Change) -> Iterator[Doubt]:
    index, english = change.word, edited.english[edited.trial.word]
    word, form = edited.words[index], english.form.lower()
    if index != edited.anchor:
        return
    if form in FIRST_PERSON | SECOND_PERSON and english.deprel in SUBJECTS:
        yield "it stands for a third person", _CERTAIN
    if word.feats.get("Person") in ("1", "2") and word.upos == "PRON":
        yield "it is tagged as a speaker or listener", _STRONG
    classes = language_of(edited.before.language.code).pronoun_classes
    if classes and form == "it" and word.form.lower() in classes.often_impersonal:
        yield "it is often impersonal", _WEAK + _WEAK * word.deprel.startswith("expl")
        if english.deprel == "expl" or (english.head and _has_extraposed_clause(english.head)):
            yield "the English stands for a clause", _STRONG
    if edited.new_reading(index).number == "Sing":
        plurals = [plural for _, plural in classes.personal.values()] if classes else []
        if form in ("they", "them") and word.form.lower() in plurals:
            yield "the English is plural", _STRONG
        verbs = [edited.words[at] for at in _verbs_of(edited, index)]
        is_alone = not edited.before.sentence.children(index, "conj")
        if is_alone and any(verb.feats.get("Number") == "Plur" for verb in verbs):
            yield "its verb is plural", _STRONG


def _has_extraposed_clause(predicate: Node) -> bool:
    """As in "it is unfair that"."""
    return predicate.upos == "ADJ" and bool(predicate.children("csubj", "ccomp", "xcomp"))


def _verbs_of(edited: Edited, subject: int) -> list[int]:
    """The finite verbs of a word, if it is a subject."""
    word, sentence = edited.words[subject], edited.before.sentence
    if not word.deprel.startswith("nsubj") or word.head == ROOT:
        return []
    group = [word.head, *sentence.children(word.head, "aux", "aux:pass", "cop")]
    return [at for at in group if edited.words[at].feats.get("VerbForm") == "Fin"]


def _of_address(edited: Edited, change: Change) -> Iterator[Doubt]:
    index, words = change.word, edited.words
    word = words[index]
    if word.upos in ("PRON", "DET"):
        if _verbs_of(edited, index) and len(edited.changes) == 1:
            yield "its verb stays as it was", _WEAK
        if {word.upos, edited.new_word(index).upos} == {"PRON", "DET"}:
            yield "it is parsed with another part of speech", _STRONG
        return
    english = Source(edited.before.source).english(edited.before.link_probabilities)
    content = [node for node in edited.translated_by(index) if node.upos in _CONTENT]
    if sum(english.cues[index].get(cue, 0.0) for cue in _OF_LISTENER) >= _LINKED:
        yield "the English speaks to the listener", -_STRONG
    elif not ("command" in english.present and _opens_clause(edited, index)):
        yield "the English does not speak to the listener", _STRONG if content else _WEAK
    if content and word.upos not in VERBAL and all(node.upos not in VERBAL for node in content):
        yield "it translates no verb", _WEAK
    if word.upos not in VERBAL and not _opens_clause(edited, index):
        is_nominal = edited.morphology.read_alone(word.form).upos in ("NOUN", "ADJ")
        yield "it is tagged as no verb", _STRONG if is_nominal else _WEAK
    if index and index - 1 not in edited.changed and _is_article(edited, index - 1):
        yield "it follows an article", _STRONG
    head = word.head if word.deprel.startswith(("aux", "cop")) else index
    subjects = edited.before.sentence.children(head, "nsubj", "nsubj:pass")
    if subjects and edited.changed.isdisjoint(subjects):
        if english.present.isdisjoint(_OF_LISTENER):
            yield "it has another subject, and the English has no listener", _STRONG
        elif max(subjects) < index:  # parsers take an object for a subject that comes late
            yield "it has another subject", _WEAK
    yield from _of_new_form(edited, change)


def _is_article(edited: Edited, index: int) -> bool:
    word = edited.words[index]
    return word.upos == edited.morphology.read_alone(word.form).upos == "DET"


def _opens_clause(edited: Edited, index: int) -> bool:
    """A command does, and taggers take it for a name."""
    return index == 0 or edited.words[index - 1].upos == "PUNCT"


def _of_new_form(edited: Edited, change: Change) -> Iterator[Doubt]:
    old, new = edited.words[change.word], edited.new_word(change.word)
    knows = edited.morphology.knows
    if knows(old.form) and not all(map(knows, _WORD.findall(change.replacement.text))):
        is_verb = edited.trial.kind == "address"  # it lacks many with a pronoun attached
        yield "the word list lacks the new form", _WEAK if is_verb else _STRONG
    moods = {one.feats.get("Mood") for one in (old, new)}
    if _is_finite(old) != _is_finite(new) or moods == {"Ind", "Sub"}:
        yield "it is parsed with another part of speech or mood", _WEAK


def _is_finite(word: Word) -> bool:
    return word.feats.get("VerbForm") == "Fin"
