"""Where the ranker leaves he or she in doubt, the antecedent network reads the passage."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from docdecoder.analysis.coref.antecedent_network import PEOPLE, window_chances
from docdecoder.analysis.coref.cloze import neutral_form
from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.coref.personal import Pronoun, candidate_cues
from docdecoder.analysis.coref.windows import Question, Window, windows
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.cache import ResultCache
from docdecoder.core.document import PersonGender

_SENTENCES_BACK = 4  # to the network, anybody further back is none of its candidates


def reread(
    pronouns: Sequence[Pronoun],
    text: Text,
    referents: Mapping[Phrase, Referent],
    cache: ResultCache,
    threads: int,
) -> None:
    """Replace the pronouns' priors."""
    by_phrase = {pronoun.phrase: pronoun for pronoun in pronouns}
    passages = list(blind_windows(text, referents, list(by_phrase)))
    read = window_chances(PEOPLE, passages, cache, threads)
    for window, answers in zip(passages, read, strict=True):
        for question, (*chances, rest) in zip(window.questions, answers, strict=True):
            pronoun = by_phrase[question.pronoun]
            near = dict(zip(question.candidates, chances, strict=True))
            far = sum(prior for phrase, prior in pronoun.priors if phrase not in near)
            scale = rest / (far + pronoun.unbound)
            pronoun.priors = [(one, near.get(one, prior * scale)) for one, prior in pronoun.priors]
            pronoun.unbound *= scale


def blind_windows(
    text: Text, referents: Mapping[Phrase, Referent], pronouns: Sequence[Phrase]
) -> Iterator[Window]:
    """The pronouns of one gender read "they", and the others "someone", as in a `Cloze`."""
    for gender in ("female", "male"):
        own = (pronoun for pronoun in pronouns if pronoun.gender == gender)
        yield from windows(text, _questions(text, referents, own), partial(_blind, text, gender))


def _questions(
    text: Text, referents: Mapping[Phrase, Referent], pronouns: Iterable[Phrase]
) -> Iterator[Question]:
    for pronoun in pronouns:
        candidates, (*rows, none) = candidate_cues(text, referents, pronoun)
        first = pronoun.ref.sentence - _SENTENCES_BACK
        near = [at for at, one in enumerate(candidates) if one.ref.sentence >= first]
        none.append(f"none, with others {len(near) < len(candidates)}")
        yield Question(pronoun, [candidates[at] for at in near], [*(rows[at] for at in near), none])


def _blind(text: Text, gender: PersonGender, place: WordRef) -> str | None:
    phrase = text.phrase_at(place)
    if phrase is None or not phrase.is_he_or_she:
        return None
    is_possessive = phrase.role == "possessor"
    return neutral_form(phrase.node.form, is_possessive, is_other=phrase.gender != gender)
