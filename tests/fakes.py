"""A seeder and a judge that need no model."""

from docdecoder.seeds.base import Seeder, Seeds
from docdecoder.seeds.judges.base import Judge
from docdecoder.seeds.rescoring import Rescored
from docdecoder.seeds.units import Hypothesis

# What a sentence-level system would write, best first.
TRANSLATIONS = {
    "I bought a car.": ["J'ai acheté une voiture."],
    "It is very old and green.": ["Il est très vieux et vert.", "C'est très vieux et vert."],
    "The weather is fine.": ["Le temps est beau.", "Il fait beau."],
    "The teacher lost her keys.": ["L'enseignant a perdu ses clés."],
    "The device is small.": ["L'appareil est petit.", "Le dispositif est petit."],
    "We have a table.": ["Nous avons une table."],
    "It is green.": ["Il est vert."],
    "You are late.": ["Tu es en retard.", "Vous êtes en retard."],
}


class FakeSeeder(Seeder):
    """Looks sentences up, and fails on others. Like an NMT model, it scores any text."""

    languages = ("en", "fr")
    unused_features = ()
    takes_tokens = False
    works_in_background = True

    def seed(self, tasks, settings, progress, stopwatch):
        seeds = [Seeds([self._hypotheses(unit) for unit in task.units]) for task in tasks]
        progress(1.0)
        return seeds

    def _hypotheses(self, unit):
        texts = [unit.draft] if unit.draft else TRANSLATIONS[unit.source.text]
        return [Hypothesis(text, self.score(unit.source, text)) for text in texts]

    @property
    def rescorer(self):
        return self

    def score(self, source, text):
        known = TRANSLATIONS.get(source.text, [])
        return -1.0 - known.index(text) if text in known else -2.5

    def rescore(self, questions):
        def lead(one):
            return self.score(one.source, one.text) - self.score(one.source, one.seed.text)

        return [Rescored(one.seed.score + lead(one), 0.0) for one in questions]


class FakeJudge(Judge):
    """Gives one margin to everything, and remembers what it is asked."""

    def __init__(self):
        self.margin = 4.0
        self.asked = []

    def margins(self, comparisons):
        self.asked += comparisons
        return [self.margin] * len(comparisons)
