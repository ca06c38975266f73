"""Training the trees that tell a word's gender, number and declension from its ending."""

from pathlib import Path

from docdecoder.languages.inflection.endings import save_trees
from docdecoder.training.endings.german import train_german
from docdecoder.training.endings.romance import train_romance

_TRAINERS = {"fr": train_romance, "es": train_romance, "de": train_german}


def train_endings(data: Path, language: str, output: Path) -> None:
    """`data` holds the lexicons and corpora that models/endings.md names."""
    save_trees(output, _TRAINERS[language](data, language))
