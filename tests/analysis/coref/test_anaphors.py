import pytest

from docdecoder.analysis.coref.anaphors import find_anaphors
from docdecoder.analysis.coref.resolvers import Discourse, OwnResolver
from docdecoder.analysis.english.entities import Anaphor
from docdecoder.analysis.syntax import WordRef


def likeliest(sentences):
    """The first antecedent of each pronoun that has a good one."""
    return [
        sentences[ref.sentence].words[ref.word].form
        for anaphor in find_anaphors(sentences)
        for ref, chance in anaphor.antecedents[:1]
        if chance > 0.4
    ]


@pytest.mark.parametrize(
    ("text", "antecedents"),
    [
        ("Where is the lamp? It is in the attic.", ["lamp"]),
        ("I bought a table. It was too small, so I sold it.", ["table", "table"]),
        ("The houses on the hill are new. They were sold last week.", ["houses"]),
        ("I found the keys and hid them.", ["keys"]),
        ("The woman stood by the wall. It was green.", ["wall"]),
        ("I parked the car. It is raining.", []),
        ("I read the letter. It is clear that you were right.", []),
        ("I fixed the roof. It seems that we were lucky.", []),
        ("I missed the bus. It was late.", ["bus"]),
        ("It is cold.", []),
        ("I closed the window. It is 30 degrees outside.", []),
        ("I measured the angle. It is 30 degrees.", ["angle"]),
        ("I closed the window. It is cold outside.", []),
        ("I bought a soup. It is cold.", ["soup"]),
        ("I took the coat. It was getting dark.", []),
        ("I looked at the clock. It was half past six.", []),
    ],
)
def test_antecedents(parse, text, antecedents):
    assert likeliest(parse(text)) == antecedents


def test_chances_are_ordered_and_lead_to_nouns(parse):
    sentences = parse("The box fell off the parent. It broke. It was old, and they threw it away.")
    anaphors = find_anaphors(sentences)
    assert len(anaphors) >= 3
    for anaphor in anaphors:
        refs, chances = zip(*anaphor.antecedents, strict=True)
        assert sorted(chances, reverse=True) == list(chances)
        assert sum(chances) <= 1 + 1e-9
        assert {sentences[s].words[w].upos for s, w in refs} == {"NOUN"}


def test_outside_chains_give_the_closest_noun_before_or_else_the_closest_mention(parse):
    sentences = parse("When it came, the box fell. The crate broke. It leaked and it smelled.")
    early, box, crate, first, second = (
        WordRef(*place) for place in [(0, 1), (0, 5), (1, 1), (2, 0), (2, 3)]
    )
    assert find_anaphors(sentences, chains=[(early, box, crate, first, second)]) == [
        Anaphor(early, ((box, 1.0),)),
        Anaphor(first, ((crate, 1.0),)),
        Anaphor(second, ((crate, 1.0),)),
    ]


def test_a_pronoun_has_the_same_antecedents_when_it_alone_is_asked_for(parse):
    text = "I bought a lamp and two chairs. They were old. It was new, so I kept it. I sold them. "
    discourse = Discourse(parse(text + "We went home. " * 9 + "The roof leaked. We fixed it."))
    every = OwnResolver(discourse).anaphors()
    assert len(every) == 5
    for one in every:
        (alone,) = OwnResolver(discourse).anaphors({one.word})
        # The encoder then reads a shorter passage, which moves the chances a little.
        assert alone.word == one.word
        assert dict(alone.antecedents) == pytest.approx(dict(one.antecedents), abs=0.05)
