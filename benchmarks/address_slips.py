"""Slips between tu and vous, planted in DiaBLa's references and written as unlabelled subtitles.

    python benchmarks/address_slips.py DATA [--fit] [--films N] [--show]

A film is cut from scenes of several dialogues, so its register also changes for good reason.
`--fit` writes models/address.json from the even dialogues. The odd ones are reported.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pysubs2
from scipy.optimize import minimize

from docdecoder import Translator
from docdecoder.analysis.coref.resolvers import Discourse, OwnResolver
from docdecoder.analysis.speech.turns import Line
from docdecoder.core.document import apply_replacements
from docdecoder.core.files import iter_lines
from docdecoder.core.locations import shipped
from docdecoder.features.address.sites import Site, SiteFinder
from docdecoder.features.address.slips import find_suspects
from docdecoder.languages.registry import load_aligner, load_analyzer
from docdecoder.pipeline.propose.edits import merge_edits

ADDRESS_ALONE = dict.fromkeys(("gender", "agreement", "pronoun", "terms"), 0.0)
SCENE_LINES = 4, 24
SCENES_IN_FILM = 8
PAUSED = 0.5  # the share of scenes that begin after a long pause
SLIPS = 0.1  # the share of a faulty draft's sites
# Each film is seen once with each share of slips, and of sites in rightly mixed stretches. Most
# drafts are sound, and harm to those counts most.
TRAINING = (*[(0, 0)] * 2, (0, 0.15), (SLIPS / 2, 0), (SLIPS, 0)) * 8
STRETCH, MIXED = 6, 0.4  # such a stretch's sites, and the share of them in the other register
PENALTY = 1.0  # on the squared weights


class Unresolved(OwnResolver):
    """It spares the encoder, as no signal depends on who "he" or "she" is."""

    _chains = ()


class Cue(NamedTuple):
    english: str
    french: str
    follows_pause: bool = False


def read_films(data: Path, half: int) -> Iterator[list[Cue]]:
    folder, chance = data / "parallel" / "en-fr", random.Random(half)
    columns = (iter_lines(folder / f"diabla.{name}.gz") for name in ("docids", "en", "fr"))
    runs = groupby(zip(*columns, strict=True), lambda row: row[0])
    scenes = []
    for dialogue in [[Cue(*row[1:]) for row in run] for _, run in runs][half::2]:
        cues = iter(dialogue)
        while scene := list(islice(cues, chance.randint(*SCENE_LINES))):
            scenes.append([scene[0]._replace(follows_pause=chance.random() < PAUSED), *scene[1:]])
    chance.shuffle(scenes)
    for start in range(0, len(scenes), SCENES_IN_FILM):
        yield [cue for scene in scenes[start : start + SCENES_IN_FILM] for cue in scene]


def find_sites(film: Sequence[Cue]) -> tuple[list[Site], list[int]]:
    """With the cues that are said to several people. Each cue is read as one sentence."""
    sources = load_analyzer("en").parse([cue.english for cue in film])
    lines = [Line(at, None, "scene" if c.follows_pause else "anybody") for at, c in enumerate(film)]
    finder = SiteFinder(Unresolved(Discourse(sources, lines=lines)), "fr")
    numbers = [at for at, source in enumerate(finder.sources) if source.words]
    targets = load_analyzer("fr").parse([film[at].french for at in numbers])
    sites = []
    for at, target in zip(numbers, targets, strict=True):
        links = load_aligner("fr").link_probabilities(sources[at], target)
        sites += finder.sites(at, target, finder.uses(at, target, links))
    return sites, finder.plurals()


def fit(films: Iterator[list[Cue]]) -> None:
    chance, rows, labels = random.Random(0), [], []
    for sites, plurals in map(find_sites, films):
        for share, mixed in TRAINING:
            slipped = {site.word for site in sites if chance.random() < share}
            stretches = (sites[at : at + STRETCH] for at in range(0, len(sites), STRETCH))
            chosen = [site for own in stretches if chance.random() < mixed for site in own]
            turned = slipped | {site.word for site in chosen if chance.random() < MIXED}
            other = {"formal": "informal", "informal": "formal"}
            draft = [
                s._replace(register=other[s.register]) if s.word in turned else s for s in sites
            ]
            for suspect in find_suspects(draft, plurals):
                rows.append(suspect.signals)
                labels.append(suspect.site.word in slipped)
    signals, signs = np.array([[*row.values()] for row in rows], float), 2 * np.array(labels) - 1

    def loss(weights: np.ndarray) -> float:
        return np.logaddexp(0, -signs * (signals @ weights)).sum() + PENALTY * weights @ weights

    weights = minimize(loss, np.zeros(signals.shape[1])).x.round(3).tolist()
    stored = {"version": 1, "weights": dict(zip(rows[0], weights, strict=True))}
    shipped("models/address.json").write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
    print(f"{len(rows)} sites, of which {sum(labels)} are slips")


def subtitles(film: Sequence[Cue], texts: Sequence[str]) -> str:
    file, clock = pysubs2.SSAFile(), 0
    for cue, text in zip(film, texts, strict=True):
        clock += 10_000 if cue.follows_pause else 3000
        file.append(pysubs2.SSAEvent(clock, clock + 2800, text))
    return file.to_string("srt")


def measure(films: Iterator[list[Cue]], *, show: bool) -> None:
    translator = Translator("fr", weights=ADDRESS_ALONE)
    chance, counts = random.Random(1), Counter()
    for film in films:
        references = [cue.french for cue in film]
        planted = {
            site.word.sentence: apply_replacements(site.sentence.text, merge_edits(site.edits))
            for site in find_sites(film)[0]
            if site.edits and chance.random() < SLIPS
        }
        source = subtitles(film, [cue.english for cue in film])
        for name, slips in (("references", {}), ("with slips", planted)):
            drafts = [slips.get(at, text) for at, text in enumerate(references)]
            result = translator.translate(source, format="srt", draft=subtitles(film, drafts))
            counts[name, "cues"] += len(film) - len(slips)
            counts[name, "slips"] += len(slips)
            for one in (one for one in result.findings if one.feature == "address"):
                cue = int(one.place.removeprefix("cue ")) - 1
                is_slip = cue in slips
                counts[name, one.status, is_slip] += 1
                if show and not is_slip:
                    print(f"{name}: {one.status} {one.words}: {drafts[cue]}")
    for name in ("references", "with slips"):
        for is_slip, whole in ((True, "slips"), (False, "cues")):
            made, suggested = (counts[name, status, is_slip] for status in ("made", "suggested"))
            if total := counts[name, whole]:
                kind = "slips" if is_slip else "right cues"
                print(f"{name}: of {total} {kind}, {made} changed and {suggested} more suggested")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--films", type=int, help="use only so many")
    parser.add_argument("--show", action="store_true", help="print the findings on right cues")
    given = parser.parse_args()
    films = islice(read_films(given.data, half=int(not given.fit)), given.films)
    if given.fit:
        fit(films)
    else:
        measure(films, show=given.show)


if __name__ == "__main__":
    main()
