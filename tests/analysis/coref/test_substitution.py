"""A noun in the place of its pronoun, under the real coreference model."""

from docdecoder.analysis.coref.substitution import substitute
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.cache import ResultCache

IT = WordRef(1, 0)


def test_the_noun_that_suits_the_verb_has_the_larger_share(parse):
    dog, bridge = WordRef(0, 1), WordRef(0, 4)
    for verb, meant, other in (("barked", dog, bridge), ("collapsed into the river", bridge, dog)):
        sentences = parse(f"The dog crossed the bridge. It {verb}.")
        own, rival = (substitute(sentences, IT, n, ResultCache.disabled()) for n in (meant, other))
        assert own.share > 0.5 > rival.share
        assert abs(own.share + rival.share - 1) < 1e-6


def test_no_noun_fits_an_it_that_stands_for_nothing(parse):
    def score(sequel):
        sentences = parse(f"I bought a lamp. {sequel}")
        return substitute(sentences, IT, WordRef(0, 3), ResultCache.disabled()).score

    assert score("It has a green shade.") > score("It turned out that I had no money left.")
