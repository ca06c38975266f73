"""Training the speaker network from the corpora under DATA/speech."""

import logging
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from docdecoder.core.cache import ResultCache
from docdecoder.core.errors import InputError
from docdecoder.languages.registry import load_analyzer
from docdecoder.training.speech.examples import find_examples
from docdecoder.training.speech.excerpts import Paragraph, analyse, as_script
from docdecoder.training.speech.meld import read_scenes, with_dashes
from docdecoder.training.speech.module import fit_speakers
from docdecoder.training.speech.pdnc import TEST_NOVELS, sample_novel

_log = logging.getLogger(__name__)

_LENGTHS = 60, 150, 400, 1000, 2500  # of excerpts, in words; users' texts are often short
_WORDS = 12_000  # of each novel
_SCRIPTED = 5  # one excerpt in so many is also written as a script
_SCENES = 480


def novel_excerpts(folder: Path) -> Iterator[list[Paragraph]]:
    novels = sorted(path.parent for path in folder.glob("*/novel_text.txt.gz"))
    if not novels:
        raise InputError(folder, None, "it holds no folder with a novel_text.txt.gz")
    for novel in (one for one in novels if one.name not in TEST_NOVELS):
        for number, excerpt in enumerate(sample_novel(novel, _LENGTHS, _WORDS)):
            yield excerpt
            if number % _SCRIPTED == 0:
                yield as_script(excerpt, labelled=True)


def subtitle_excerpts(path: Path, chance: random.Random) -> Iterator[list[Paragraph]]:
    """Half are as subtitles have them, and the others have a label or a dash at each turn."""
    for number, scene in enumerate(islice(read_scenes(path), _SCENES)):
        if number % 2:
            yield with_dashes(scene, chance)
        else:
            yield as_script(scene, labelled=number % 6 > 0)


def train_speakers(folder: Path, seed: int) -> bytes:
    analyzer, cache = load_analyzer("en"), ResultCache.open()
    excerpts = [
        *novel_excerpts(folder / "pdnc"),
        *subtitle_excerpts(folder / "meld/train.csv.gz", random.Random(seed)),
    ]
    examples = [one for own in excerpts for one in find_examples(analyse(own, analyzer, cache))]
    _log.info("%d turns", sum(len(one.window.turns) for one in examples))
    return fit_speakers(examples, seed)
