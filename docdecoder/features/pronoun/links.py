"""Features of the link between a pronoun and one of its candidates. All are names, on or off."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

from docdecoder.analysis.coref.candidates import ancestors, is_plural, is_subject, words_before
from docdecoder.analysis.english.lexicon import animacy
from docdecoder.analysis.syntax import ROOT, Sentence, Word, WordRef

Features = tuple[str, ...]

_WORD_DISTANCES = (1, 2, 3, 5, 8, 12, 18, 26)
_PLURAL_PRONOUNS = ("they", "them", "their", "themselves")
_SINGULAR_PRONOUNS = ("it", "its", "itself")
_DEMONSTRATIVES = ("this", "that", "these", "those")


def soon_features(
    sentences: Sequence[Sentence], pronoun: WordRef, candidates: Sequence[WordRef]
) -> list[Features]:
    """The set of Soon, Ng and Lim (2001), less those that are constant for a pronoun."""
    form = sentences[pronoun.sentence].words[pronoun.word].form.lower()
    features = []
    for rank, candidate in enumerate(candidates):
        sentence = sentences[candidate.sentence]
        word = sentence.words[candidate.word]
        determiner = _dependent(sentence, candidate.word, "det")
        tests = {
            "pronoun": word.upos == "PRON",
            "same string": word.form.lower() == form,
            "definite": determiner == "the",
            "demonstrative": determiner in _DEMONSTRATIVES,
            "same number": is_plural(word) == (form != "it"),
            "same gender": word.entity != "PERSON" or form != "it",
            "proper name": word.upos == "PROPN",
            "appositive": word.deprel == "appos",
        }
        features.append(
            (
                f"sentences={pronoun.sentence - candidate.sentence}",
                f"phrases={rank}",
                f"semantic class={word.entity}",
                *(name for name, holds in tests.items() if holds),
            )
        )
    return features


def syntactic_features(
    sentences: Sequence[Sentence], pronoun: WordRef, candidates: Sequence[WordRef]
) -> list[Features]:
    """Salience, binding and parallelism. `candidates` are nearest first."""
    home = sentences[pronoun.sentence]
    own = home.words[pronoun.word]
    kind = "it" if own.form.lower() == "it" else "they"
    role = _role(own)
    verb = _governor(home, pronoun.word).lemma.lower()
    kin = _kindred_pronouns(sentences, pronoun, kind)
    words = [sentences[place.sentence].words[place.word] for place in candidates]
    repeats = Counter(word.lemma.lower() for word in words)
    per_sentence = Counter(place.sentence for place in candidates)
    seen: Counter[int] = Counter()
    features = []
    for rank, (place, word) in enumerate(zip(candidates, words, strict=True)):
        sentence = sentences[place.sentence]
        distance = pronoun.sentence - place.sentence
        reach = "near" if distance == 0 else "far"
        seen[place.sentence] += 1
        from_start = per_sentence[place.sentence] - seen[place.sentence]
        between = [other for other in kin if other > place]
        # A pronoun just after the candidate may carry it forward; one just before is a rival.
        carried = between[-1].sentence - place.sentence if between else "no"
        names = [
            f"{kind} {role}",
            f"sentences={distance}",
            f"sentences={distance} kin={min(len(between), 2)}",
            f"carried={carried}",
            f"rank={min(rank, 8)}",
            f"{reach} from start={min(from_start, 4)}",
            f"{reach} from end={min(seen[place.sentence], 5)}",
            f"{reach} {word.deprel}",
            f"{role} {_role(word)}",
            f"{kind} plural={is_plural(word)}",
            f"{kind} {word.upos} {word.entity}",
            f"{kind} {animacy(word.lemma.lower())}",
            f"repeats={min(repeats[word.lemma.lower()], 3)}",
            f"same verb={_governor(sentence, place.word).lemma.lower() == verb != ''}",
            *_phrase_features(sentence, place.word),
        ]
        if distance == 0:
            names += _tree_features(home, pronoun.word, place.word)
        features.append(tuple(names))
    return features


def _phrase_features(sentence: Sentence, index: int) -> Iterator[str]:
    word = sentence.words[index]
    governor = _governor(sentence, index)
    yield f"lemma={word.lemma.lower()}"
    yield f"ending={word.lemma.lower()[-3:]}"
    yield f"determiner={_dependent(sentence, index, 'det', 'nmod:poss')}"
    yield f"preposition={_dependent(sentence, index, 'case')}"
    yield f"{_role(word)} under {governor.deprel}"
    yield f"{_role(word)} of {governor.lemma.lower()}"
    yield f"depth={min(len(ancestors(sentence, index)), 5)}"
    yield from sorted({f"has {sentence.words[child].deprel}" for child in sentence.children(index)})
    if sentence.words[-1].form == "?":
        yield "in a question"


def _tree_features(sentence: Sentence, pronoun: int, candidate: int) -> Iterator[str]:
    yield f"words={bisect_left(_WORD_DISTANCES, pronoun - candidate)}"
    path = [pronoun, *ancestors(sentence, pronoun)]
    word = sentence.words[candidate]
    if candidate in path:
        yield f"holds the pronoun in {sentence.words[path[path.index(candidate) - 1]].deprel}"
    elif word.head in path[1:]:
        height = path.index(word.head)
        branch = sentence.words[path[height - 1]].deprel
        yield f"{_role(word)} commands {branch}"
        yield f"commands from {min(height, 4)}"
    elif path[1:] and path[1] in ancestors(sentence, candidate):
        yield "below the pronoun's verb"


def _kindred_pronouns(sentences: Sequence[Sentence], pronoun: WordRef, kind: str) -> list[WordRef]:
    """The earlier pronouns of the same number, nearest first."""
    forms = _SINGULAR_PRONOUNS if kind == "it" else _PLURAL_PRONOUNS
    return [
        place
        for place, word in words_before(sentences, pronoun)
        if word.form.lower() in forms and word.deprel != "expl"
    ]


def _role(word: Word) -> str:
    if is_subject(word):
        return "subject"
    return word.deprel if word.deprel in ("obj", "obl", "nmod") else "other"


def _governor(sentence: Sentence, index: int) -> Word:
    head = sentence.words[index].head
    return Word("", 0, 0, deprel="nothing") if head == ROOT else sentence.words[head]


def _dependent(sentence: Sentence, index: int, *deprels: str) -> str:
    children = sentence.children(index, *deprels)
    if not children:
        return ""
    word = sentence.words[children[0]]
    return "'s" if word.upos in ("NOUN", "PROPN") else word.form.lower()
