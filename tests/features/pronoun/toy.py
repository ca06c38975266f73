"""A toy language pair whose antecedent is the one definite noun of three, wherever it stands."""

import random
from functools import cache

from docdecoder.analysis.syntax import ROOT, Sentence, Word
from docdecoder.languages.forms import Reading
from docdecoder.training.pronouns.examples import make_examples
from docdecoder.training.pronouns.passages import Snippet
from docdecoder.training.pronouns.train import train_network

NOUNS = 30  # noun7 translates as mot7; the odd ones are feminine


class Analyzer:
    def parse(self, texts, *, tokenized=False):
        return [self._sentence(text) for text in texts]

    def _sentence(self, text):
        forms = text.split()
        verb = next(index for index, form in enumerate(forms) if form in ("see", "falls", "rains"))
        words = []
        for index, form in enumerate(forms):
            if form in ("a", "the"):
                upos, head, deprel = "DET", index + 1, "det"
            elif index == verb:
                upos, head, deprel = "VERB", ROOT, "root"
            else:
                upos, head, deprel = ("PRON", verb, "nsubj") if form == "it" else ("NOUN", 0, "obj")
            words.append(Word(form, 0, 0, form, upos, {}, head, deprel))
        return Sentence(text, tuple(words))


class Aligner:
    def align(self, source, target):
        return [(index, index) for index in range(len(source.words))]


def read(form):
    if not form.startswith("mot"):
        return Reading(form, form, "X", None, None)
    return Reading(form, form, "NOUN", "Fem" if int(form[3:]) % 2 else "Masc", "Sing")


def story(chance, verb="falls", first_noun=0):
    """A passage, and the position of its antecedent in the first line."""
    nouns = chance.sample(range(first_noun, first_noun + NOUNS), 3)
    chosen = chance.randrange(3)
    source = " ".join(f"{'the' if i == chosen else 'a'} noun{n}" for i, n in enumerate(nouns))
    target = " ".join(f"x mot{noun}" for noun in nouns)
    pronoun = "elle" if nouns[chosen] % 2 and verb == "falls" else "il"
    pairs = (f"see {source}", f"voir {target}"), (f"it {verb}", f"{pronoun} x")
    return Snippet(pairs, ("toy", str(chance.random())), extra=False), 2 * chosen + 2


def examples_of(passages, form):
    return make_examples(passages, "fr", form, Analyzer(), Aligner(), read)


@cache
def trained(form):
    chance = random.Random(1)
    verbs = ["falls"] * 450 + ["rains"] * (150 if form == "default" else 0)
    return train_network(examples_of([story(chance, v)[0] for v in verbs], form), "fr", form)
