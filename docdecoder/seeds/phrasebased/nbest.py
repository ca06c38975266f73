"""Writing n-best lists in Moses's format."""

from collections.abc import Iterator

from docdecoder.seeds.phrasebased.space import PhraseSpace
from docdecoder.seeds.phrasebased.system import PhraseSystem


def nbest_lines(
    system: PhraseSystem, space: PhraseSpace, sentence: int, count: int
) -> Iterator[str]:
    """A sentence's best translations: all of each line that follows the sentence's number."""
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
            " ".join(system.spell(translation.words)).replace("|", "&#124;"),
            " ".join(features),
            f"{values @ list(space.weights.values()):.6f}",
            " ".join(spans),
            " ".join(f"{source}-{target}" for source, target in translation.links),
        ]
        yield " ".join(f"||| {field}" for field in fields)


def _span(span: range) -> str:
    return str(span.start) if len(span) == 1 else f"{span.start}-{span.stop - 1}"
