"""Classifiers that label a word by its longest telling ending, and their file format."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from docdecoder.core.errors import ModelError

_VERSION = 1
_WORD_START = "^"


class EndingTree:
    """A decision tree over a word's letters, last to first.

    Only the endings whose label differs from that of the next shorter ending are kept.
    """

    def __init__(self, labels: Mapping[str, str]) -> None:
        self.labels = labels
        self._depth = max(map(len, labels))

    @classmethod
    def fit(cls, examples: Mapping[str, str]) -> "EndingTree":
        labels = {}
        marked = [(_WORD_START + word, label) for word, label in sorted(examples.items())]
        pending = [("", "", marked)]
        while pending:
            ending, inherited, members = pending.pop()
            counts = Counter(label for _, label in members)
            label, count = counts.most_common(1)[0]
            if counts[inherited] == count:
                label = inherited
            elif len(members) == 1:
                # One exception is weak evidence about other words, so it gets a narrower ending.
                word = members[0][0]
                labels[word[-max(len(ending), min(len(ending) + 2, len(word) - 1)) :]] = label
            else:
                labels[ending] = label
            if len(counts) > 1:
                branches = defaultdict(list)
                for member in members:
                    branches[member[0][-len(ending) - 1 :]].append(member)
                pending += [(longer, label, branch) for longer, branch in branches.items()]
        return cls(labels)

    def predict(self, word: str) -> str:
        word = word.replace("œ", "oe")  # few French training words have the ligature
        marked = (_WORD_START + word)[-self._depth :]
        for start in range(len(marked)):
            if (label := self.labels.get(marked[start:])) is not None:
                return label
        return self.labels[""]


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """The length of the beginning that two words, or lists of pieces, have in common."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(first), len(second)))


def describe_change(word: str, changed: str) -> str:
    """A label that carries over to other words: "1en" drops one letter and adds "en"."""
    shared = shared_length(word, changed)
    return f"{len(word) - shared}{changed[shared:]}"


def apply_change(word: str, change: str) -> str:
    added = change.lstrip("0123456789")
    dropped = int(change[: len(change) - len(added)])
    return word[: len(word) - dropped] + added if dropped <= len(word) else word


def save_trees(path: Path, trees: Mapping[str, EndingTree]) -> None:
    tensors, names = {}, {}
    for name, tree in trees.items():
        endings = sorted(tree.labels)
        names[name] = sorted(set(tree.labels.values()))
        numbers = {label: number for number, label in enumerate(names[name])}
        tensors[f"{name}.endings"] = np.frombuffer("\n".join(endings).encode(), np.uint8)
        tensors[f"{name}.labels"] = np.array([numbers[tree.labels[e]] for e in endings], np.uint16)
    save_file(tensors, path, {"endings": json.dumps({"version": _VERSION, "labels": names})})


def load_trees(path: Path) -> dict[str, EndingTree]:
    try:
        with safe_open(path, "numpy") as stored:
            header = json.loads(stored.metadata()["endings"])
            if header["version"] > _VERSION:
                raise ModelError(f"{path} needs a newer docdecoder")
            trees = {}
            for name, names in header["labels"].items():
                endings = stored.get_tensor(f"{name}.endings").tobytes().decode().split("\n")
                labels = [names[number] for number in stored.get_tensor(f"{name}.labels").tolist()]
                trees[name] = EndingTree(dict(zip(endings, labels, strict=True)))
            return trees
    except (OSError, SafetensorError) as error:
        raise ModelError(f"cannot load {path}: {error}; reinstall docdecoder") from error
