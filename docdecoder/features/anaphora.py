"""A change of gender for it, its, they or them, with what speaks for and against it."""

from collections.abc import Iterable, Iterator
from itertools import takewhile

from docdecoder.analysis.coref.thing_cues import ANAPHORS, POSSESSIVE, is_plural_pronoun
from docdecoder.analysis.english.lexicon import animacy
from docdecoder.analysis.syntax import ROOT, Sentence, Word, WordRef
from docdecoder.core.logistic import log_odds
from docdecoder.features.context import FeatureContext, Translations
from docdecoder.features.repairs import Repair
from docdecoder.languages.forms import Gender, Reading

THING_PRONOUNS = ("it", "its", "itself")  # they never stand for a person
_GENDER_NAMES = {"Masc": "masculine", "Fem": "feminine", "Neut": "neuter"}
_SURE_MENTION = 0.5
_SHARED_LINK = 0.3  # with a weaker link, a pronoun is decided apart from the noun's other pronouns
_SURE_LINK = 0.98  # from here on, translators all but never write the default against the noun
_ANYBODY = ("people", "persons")

Link = tuple[WordRef, float]  # to an antecedent, with its probability


def passes_on_gender(context: FeatureContext, noun: WordRef, pronoun: WordRef) -> bool:
    if context.word(pronoun).form.lower() in THING_PRONOUNS and _is_person(context, noun):
        return False
    opens_list = context.sentences[noun.sentence].children(noun.word, "conj")
    is_plural = is_plural_pronoun(context.word(pronoun).form)
    if opens_list or (is_plural and context.word(noun).deprel == "conj"):
        return False  # a coordination's gender is not that of any one of its nouns
    # Once their sentence is over, "les personnes" are "ils".
    return noun.sentence == pronoun.sentence or context.word(noun).form.lower() not in _ANYBODY


def _is_person(context: FeatureContext, noun: WordRef) -> bool:
    return animacy(context.word(noun).lemma.lower()) == "person" or noun in context.once(_persons)


def _persons(context: FeatureContext) -> set[WordRef]:
    """The words for people of known gender, such as a name or "the teen"."""
    mentions = (one for person in context.people if person.gender for one in person.mentions)
    return {one.word for one in mentions if one.confidence >= _SURE_MENTION}


def agree(context: FeatureContext, pronoun: Reading | None, noun: Reading | None) -> bool | None:
    """None if the question does not arise, as with a genderless pronoun or none."""
    if pronoun is None or noun is None or pronoun.gender is None or noun.gender is None:
        return None
    if not {pronoun.gender, noun.gender} <= set(context.target.pronouns.genders):
        return None  # a neutral form, such as "iels"
    if pronoun.form.lower().startswith(context.target.pronouns.demonstrative_stems):
        return None  # the translator chose it to point at another noun than a plain pronoun would
    if pronoun.number and noun.number and pronoun.number != noun.number:
        return None  # "the government ... they" agrees by sense
    return pronoun.allows(noun.gender)


def antecedents(context: FeatureContext) -> dict[WordRef, list[Link]]:
    """Each pronoun's links to the nouns that would give it their gender, likeliest first."""
    return {
        anaphor.word: [
            link for link in anaphor.antecedents if passes_on_gender(context, link[0], anaphor.word)
        ]
        for anaphor in context.gendered_anaphors
    }


def clashing_links(
    context: FeatureContext, translations: Translations, pronoun: WordRef, links: Iterable[Link]
) -> dict[Gender, list[Link]]:
    """The links to nouns that the pronoun does not agree with, by their gender."""
    found: dict[Gender, list[Link]] = {}
    for link in links:
        noun = translations.current(link[0])
        if noun and noun.gender and agree(context, translations.current(pronoun), noun) is False:
            found.setdefault(noun.gender, []).append(link)
    return found


def earlier_pronouns(context: FeatureContext) -> dict[WordRef, WordRef | None]:
    """Each it, they and them, with the last of its number in its sentence or the one before."""
    found: dict[WordRef, WordRef | None] = {}
    last: dict[bool, WordRef] = {}
    for place in context.places():
        if (form := context.word(place).form.lower()) in ANAPHORS:
            earlier = last.get(form == "it")
            found[place] = earlier if earlier and place.sentence - earlier.sentence < 2 else None
            last[form == "it"] = place
    return found


def pronoun_repair(
    context: FeatureContext,
    translations: Translations,
    pronoun: WordRef,
    antecedent: WordRef | None,
    **signals: float,
) -> Repair:
    """Give a pronoun the gender that its antecedent's translation has now, or else the default."""
    followed = antecedent and translations.current(antecedent)
    gender = (followed and followed.gender) or context.target.pronouns.default_gender
    own, was = translations.current(pronoun), antecedent and context.read_seed(antecedent)
    is_subject = _is_subject(context.sentences[pronoun.sentence], pronoun.word)
    link, shared = 0.0, {}
    if context.method.reinflect:  # else nothing reads them
        link = _link_to_gender(context, translations, pronoun, gender)
        shared = _antecedent_signals(context, antecedent, gender)
        signals |= _signals(context, translations, pronoun, gender, link)
        signals["earlier sentence"] = bool(antecedent and antecedent.sentence < pronoun.sentence)
    return Repair(
        pronoun,
        lambda morphology, target, index: morphology.regender_pronoun(
            target, index, gender, is_subject=is_subject
        ),
        together=("pronoun", gender),
        kind="pronoun",
        reason=_reason(context, translations, pronoun, antecedent, gender),
        stated=bool(was and was.gender != gender),  # whoever chose the pronoun never saw this noun
        is_met=lambda reading, _: bool(followed and agree(context, reading, followed)),
        signals=signals,
        shared_signals=shared,
        is_slip=bool(own and not own.allows(context.target.pronouns.default_gender)),
        other=antecedent,
        evidence=antecedent,
        decision=(antecedent, gender) if antecedent and link >= _SHARED_LINK else None,
    )


def _is_subject(sentence: Sentence, pronoun: int) -> bool | None:
    """None where a translation may well differ: in a passive, or in "she found it funny"."""
    relation = sentence.words[pronoun].deprel
    if relation == "nsubj" and not (pronoun and sentence.words[pronoun - 1].upos == "VERB"):
        return True
    return False if relation == "obj" else None


def _reason(
    context: FeatureContext,
    translations: Translations,
    pronoun: WordRef,
    antecedent: WordRef | None,
    gender: Gender,
) -> str:
    english, own = context.word(pronoun).form, translations.current(pronoun)
    if antecedent is None:
        return f'"{own.form if own else english}" seems to stand for no noun of its gender'
    if context.word(antecedent).upos == "PRON":
        return f'"{english}" means the same as the earlier "{{other}}"'
    return f'"{english}" stands for "{{other}}", which is {_GENDER_NAMES[gender]}'


def agreeing_share(context: FeatureContext, translations: Translations, pronoun: WordRef) -> float:
    """The probability that a pronoun stands for a noun that it agrees with as it is."""
    own, links = translations.current(pronoun), context.once(antecedents).get(pronoun, [])
    return sum(chance for noun, chance in links if agree(context, own, translations.current(noun)))


def _link_to_gender(
    context: FeatureContext, translations: Translations, pronoun: WordRef, gender: Gender
) -> float:
    """The probability that a pronoun stands for a noun of another gender than its own."""
    links = context.once(antecedents).get(pronoun, [])
    clashing = clashing_links(context, translations, pronoun, links)
    return sum(chance for _, chance in clashing.get(gender, ()))


def _signals(
    context: FeatureContext,
    translations: Translations,
    pronoun: WordRef,
    gender: Gender,
    link: float,
) -> dict[str, float]:
    own, english = translations.current(pronoun), context.word(pronoun)
    assert own is not None
    is_possessive = english.form.lower() == POSSESSIVE
    nouns = [noun.feats.get("Gender") for noun in _nouns_before(translations, pronoun, own)]
    nouns = [own.gender if one and one == own.also else one for one in nouns]
    is_default = own.allows(context.target.pronouns.default_gender)
    is_called = _is_called(context.sentences[pronoun.sentence], pronoun.word)
    return {
        "link": log_odds(link),
        "sure link": link >= _SURE_LINK and is_default and not is_called,
        "rival share": agreeing_share(context, translations, pronoun),
        "from default": is_default,
        "no rival": own.gender not in nouns,
        "nearer rival": own.gender in takewhile(lambda other: other != gender, nouns),
        "possessive": is_possessive,
        "predicate": not (is_possessive or own.upos == "PRON"),
        "is a noun": is_called,
    }


def _is_called(sentence: Sentence, pronoun: int) -> bool:
    """As in "it is a table", where a pronoun need not agree with its antecedent."""
    word = sentence.words[pronoun]
    if word.deprel != "nsubj" or word.head == ROOT or not sentence.children(word.head, "cop"):
        return False
    return sentence.words[word.head].upos in ("NOUN", "PROPN")


def _antecedent_signals(
    context: FeatureContext, antecedent: WordRef | None, gender: Gender
) -> dict[str, float]:
    upos = antecedent and context.word(antecedent).upos
    return {
        "to default": gender == context.target.pronouns.default_gender,
        "no noun": upos is None,
        "after pronoun": upos == "PRON",
        "noun is name": upos not in (None, "PRON", "NOUN"),
    }


def _nouns_before(translations: Translations, pronoun: WordRef, own: Reading) -> Iterator[Word]:
    """The translation's nouns of the pronoun's number, backwards through two sentences."""
    for number in range(pronoun.sentence, max(pronoun.sentence - 2, -1), -1):
        words = translations.sentence(number).words
        end = translations.link(pronoun).target if number == pronoun.sentence else len(words)
        for word in reversed(words[:end]):
            if word.upos in ("NOUN", "PROPN") and own.number in (None, word.feats.get("Number")):
                yield word
