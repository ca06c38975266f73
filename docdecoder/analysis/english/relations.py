"""Relations that hold both ways: if Paul is her partner, then his partner is she."""

from collections.abc import Iterator, Mapping

from docdecoder.analysis.coref.identity import Referent
from docdecoder.analysis.english.evidence import Clue, Evidence
from docdecoder.analysis.english.lexicon import word_list
from docdecoder.analysis.english.phrases import Phrase, Text

_SAME_PAIR = 0.85  # that the text does not go on to another of the same relation


def mutual_clues(
    text: Text, referents: Mapping[Phrase, Referent], evidence: Evidence
) -> Iterator[tuple[Referent, Clue]]:
    """For each such noun that names nobody itself."""
    owners: dict[tuple[str, Referent], Phrase] = {}  # by the relation and who is the other's
    for phrase in text:
        if phrase.plural or phrase.words[0] not in word_list("mutual_relations"):
            continue
        if owner := text.phrase_of(next(iter(phrase.node.children("nmod:poss")), None)):
            word, own = phrase.words[0], evidence.person(referents[phrase])
            other = owners.get((word, evidence.person(referents[owner])))
            owners[word, own] = owner
            if other and not own.name and (clue := evidence.clue(referents[other], other.ref)):
                yield own, clue._replace(confidence=_SAME_PAIR * clue.confidence)
