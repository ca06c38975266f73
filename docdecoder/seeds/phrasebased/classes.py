"""Word classes as mkcls and Brown clustering write them."""

from pathlib import Path

from docdecoder.core.errors import InputError
from docdecoder.core.files import iter_lines


def read_classes(path: Path) -> dict[str, str]:
    """Each word's class, from lines of "word class" or of "bits word count"."""
    classes = {}
    for number, line in enumerate(iter_lines(path), 1):
        match [field for field in line.replace("\t", " ").split(" ") if field]:
            case []:
                pass
            case [word, label]:
                classes[word] = label
            case [label, word, count] if count.isdecimal():
                classes[word] = label
            case _:
                raise InputError(path, number, "expected 'word class' or 'bits word count'")
    if not classes:
        raise InputError(path, None, "the file has no word classes")
    return classes
