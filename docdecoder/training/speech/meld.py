"""MELD's scenes (Poria et al., 2019), written as subtitles."""

import random
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from pysubs2.time import TIMESTAMP, timestamp_to_ms

from docdecoder.core.document import PersonGender
from docdecoder.training.speech.excerpts import Character, Paragraph, Said
from docdecoder.training.speech.pdnc import read_table

# The corpus gives neither genders nor nicknames, so these are model-labelled.
_LEADS: dict[str, tuple[PersonGender, str]] = {
    "Chandler": ("male", "Bing"),
    "Joey": ("male", "Joe Tribbiani"),
    "Monica": ("female", "Mon"),
    "Phoebe": ("female", "Pheebs Buffay"),
    "Rachel": ("female", "Rach Green"),
    "Ross": ("male", "Geller"),
}
_PAUSE = 5000  # milliseconds; the reader of subtitles takes a longer one for a new scene
_SHORT = 40  # characters; two such lines fit in one cue
_SHARED_CUES = 0.5  # of those that could be


def read_scenes(path: Path) -> Iterator[list[Paragraph]]:
    """Without labels. Anybody else in a scene may be a line's listener."""
    for _, run in groupby(read_table(path), lambda row: row["Dialogue_ID"]):
        rows = list(run)
        cast = {row["Speaker"]: _character(row["Speaker"]) for row in rows}
        scene, end = [], _milliseconds(rows[0]["StartTime"])
        for row in rows:
            text, speaker = " ".join(row["Utterance"].split()), cast[row["Speaker"]]
            said = Said(0, len(text), speaker, tuple(c for c in cast.values() if c != speaker))
            follows_pause = _milliseconds(row["StartTime"]) - end > _PAUSE
            scene.append(Paragraph(text, [said], None, "scene" if follows_pause else "anybody"))
            end = _milliseconds(row["EndTime"])
        yield scene


def _character(name: str) -> Character:
    gender, nicknames = _LEADS.get(name, (None, ""))
    return Character(name, gender, frozenset([name, *nicknames.split()]))


def _milliseconds(time: str) -> int:
    return timestamp_to_ms(TIMESTAMP.findall(time)[0])


def with_dashes(scene: Sequence[Paragraph], chance: random.Random) -> list[Paragraph]:
    """Some short lines of two speakers share a cue, where each gets a dash."""
    dashed = list(scene)
    for at in range(1, len(scene)):
        first, second = dashed[at - 1 : at + 1]
        fits = max(len(first.text), len(second.text)) <= _SHORT
        is_free = first.voice == second.voice == "anybody"
        is_reply = first.said[0].speaker != second.said[0].speaker
        if fits and is_free and is_reply and chance.random() < _SHARED_CUES:
            dashed[at - 1 : at + 1] = first._replace(voice="new"), second._replace(voice="new")
    return dashed
