"""Writing n-best lists in Moses's format."""

from collections.abc import Iterator

from docdecoder.phrasebased.space import PhraseSpace
from docdecoder.phrasebased.tokens import escape


def nbest_lines(space: PhraseSpace, sentence: int, count: int, number: int) -> Iterator[str]:
    """The best translations of a sentence, listed under `number`, with segmentation and links."""
    paths = space.nbest(sentence, count)
    for path, values in zip(paths, space.feature_matrix(paths), strict=True):
        translation = space.translation(path)
        features, label = [], ""
        for name, value in zip(space.weights, values, strict=True):
            feature, _, column = name.rpartition(".")
            if label != (label := feature if feature and column.isdecimal() else name):
                features.append(f"{label}=")
            features.append(f"{value:.6g}")
        spans = [f"{_span(source)}={_span(target)}" for source, target in translation.segmentation]
        fields = [
            str(number),
            escape(" ".join(translation.words)),
            " ".join(features),
            f"{values @ list(space.weights.values()):.6f}",
            " ".join(spans),
            " ".join(f"{source}-{target}" for source, target in translation.links),
        ]
        yield " ||| ".join(fields)


def _span(span: range) -> str:
    return str(span.start) if len(span) == 1 else f"{span.start}-{span.stop - 1}"
