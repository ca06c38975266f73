"""Reading text files however they were saved, and writing output whole or not at all."""

import codecs
import errno
import glob
import gzip
import io
import logging
import math
import os
import re
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from docdecoder.core.errors import InputError

FilePath = str | os.PathLike[str]

BYTE_ORDER_MARK = "\ufeff"
MAX_LINE_CHARACTERS = 16 << 20
MAX_TEXT_CHARACTERS = 256 << 20  # of a file that is read whole

_BLOCK_BYTES = 1 << 18
_GZIP_MAGIC = b"\x1f\x8b"
_ENCODINGS = ["utf_8", "cp1252", *(f"utf_{n}{end}" for n in (16, 32) for end in ("", "_le", "_be"))]
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:.{4})*..[\0-\x7f]{2}|.*")  # in each of them
_UNREADABLE = "not text in UTF-8, UTF-16, UTF-32 or Windows-1252; save it as UTF-8"
_PLAIN_ASCII = re.compile(rb"[\t\n\r -~]*")
_BINARY = re.compile(r"\0|\A%PDF-")
_GARBLED = re.compile(
    r"[ÂÃÅ][^\0-\x7fÀ-ÿ]|â[€‚„]|[À-ÿ]{5}"
)  # damaged UTF-8 or Cyrillic, as Windows-1252

_log = logging.getLogger(__name__)


def read_bytes(path: FilePath) -> bytes:
    data = bytearray()
    for block in _iter_bytes(path):
        data += block
        if len(data) > MAX_TEXT_CHARACTERS:
            raise InputError(path, None, f"more than {MAX_TEXT_CHARACTERS:,} bytes; split it")
    return bytes(data)


def read_text(path: FilePath, *, verbatim: bool = False, content: bytes | None = None) -> str:
    """Return a file's text with "\\n" line ends and no byte order mark, unless `verbatim`.

    With `content`, the path only names it.
    """
    blocks = []
    size = 0
    for block in _iter_text(path, content):
        size += len(block)
        if size > MAX_TEXT_CHARACTERS:
            raise InputError(path, None, f"more than {MAX_TEXT_CHARACTERS:,} characters; split it")
        blocks.append(block)
    text = "".join(blocks)
    if verbatim:
        return text
    line_end = "\n" if "\n" in text else "\r"
    return text.removeprefix(BYTE_ORDER_MARK).replace("\r\n", "\n").replace(line_end, "\n")


def iter_lines(path: FilePath, *, verbatim: bool = False) -> Iterator[str]:
    """Stream a file's lines, without their ends or a byte order mark unless `verbatim`.

    A bare carriage return ends a line only in a file without line feeds, and U+2028 and its kin
    never do, so that stray ones cannot shift a parallel corpus.
    """
    blocks = _iter_text(path)
    first = next(blocks, "")
    line_end = "\r" if "\r" in first[:-1] and "\n" not in first else "\n"
    if not verbatim:
        first = first.removeprefix(BYTE_ORDER_MARK)
    count = 0
    rest = ""
    for block in chain([first], blocks):
        text = rest + block
        *lines, rest = text.split(line_end)
        if len(lines[0] if lines else rest) > MAX_LINE_CHARACTERS:  # the others lie in one block
            raise InputError(path, count + 1, f"a line of over {MAX_LINE_CHARACTERS:,} characters")
        if verbatim:
            yield from (line + line_end for line in lines)
        elif "\r" in text:
            yield from (line.rstrip("\r") for line in lines)
        else:
            yield from lines
        count += len(lines)
    if rest:
        yield rest if verbatim else rest.rstrip("\r")


def format_suffix(path: FilePath) -> str:
    """Return the extension that names a file's format: ".srt" for "Film.SRT.gz"."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


@contextmanager
def atomic_output(path: FilePath) -> Iterator[BinaryIO]:
    """Give a binary file that takes the place of `path` only if the block succeeds.

    "-" is standard output. Devices and pipes are written directly. A closed pipe stays a
    BrokenPipeError, on which a command ends silently.
    """
    try:
        if str(path) == "-":
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif Path(path).exists() and not Path(path).is_file():
            with Path(path).open("wb") as stream:
                yield stream
        else:
            with _replacing(Path(os.path.realpath(path))) as stream:
                yield stream
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if str(path) == "-" else error.filename or path
        raise InputError(name, None, f"cannot write: {describe_os_error(error)}") from error


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(folder, None, f"cannot be made: {describe_os_error(error)}") from error


def remove_partial_outputs(path: FilePath) -> None:
    """Clear away what killed processes left of an output."""
    target = Path(os.path.realpath(path))
    for partial in target.parent.glob(f"{glob.escape(_partial_prefix(target))}.*.partial"):
        partial.unlink(missing_ok=True)


def _partial_prefix(target: Path) -> str:
    """It is short, whatever the name, and no other output has it."""
    return f".{target.name[:40]}.{zlib.crc32(os.fsencode(target.name)):08x}"


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    partial = target.with_name(f"{_partial_prefix(target)}.{secrets.token_hex(4)}.partial")
    try:
        stream = partial.open("xb")
    except OSError as error:
        cause = "its folder does not exist" if error.errno == errno.ENOENT else error.strerror
        raise OSError(error.errno, cause) from error  # without the partial file's name
    try:
        with stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def describe_os_error(error: OSError) -> str:
    cause = error.strerror or str(error)
    return cause[:1].lower() + cause[1:]


class _Rewound:
    """A stream with its first bytes put back, as standard input cannot seek."""

    def __init__(self, head: bytes, stream: BinaryIO) -> None:
        self._head = head
        self._stream = stream

    def read(self, size: int) -> bytes:
        head, self._head = self._head[:size], self._head[size:]
        return head + self._stream.read(size - len(head))


def _iter_bytes(path: FilePath, content: bytes | None = None) -> Iterator[bytes]:
    try:
        with ExitStack() as stack:
            if content is not None:
                file: BinaryIO = io.BytesIO(content)
            elif str(path) == "-":
                file = sys.stdin.buffer
            else:
                file = stack.enter_context(Path(path).open("rb"))
            magic = file.read(len(_GZIP_MAGIC))
            stream: _Rewound | gzip.GzipFile = _Rewound(magic, file)
            if magic == _GZIP_MAGIC:
                stream = stack.enter_context(gzip.GzipFile(fileobj=stream))  # type: ignore[arg-type]
            while block := stream.read(_BLOCK_BYTES):
                yield block
    except EOFError as error:
        raise InputError(path, None, "the gzip file is truncated") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise InputError(path, None, f"the gzip file is damaged ({error})") from error
    except OSError as error:
        raise InputError(path, None, describe_os_error(error)) from error


def _iter_text(path: FilePath, content: bytes | None = None) -> Iterator[str]:
    """The first block that is not plain ASCII decides the encoding."""
    encoding, decoder, line = "", None, 1
    for block in chain(_iter_bytes(path, content), [b""]):
        if not encoding and not _PLAIN_ASCII.fullmatch(block):
            encoding = _encoding_of(path, block)
            decoder = codecs.getincrementaldecoder(encoding)()
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode()
        except UnicodeDecodeError as error:
            line += error.object[: error.start].decode(encoding, "ignore").count("\n")
            raise InputError(path, line, _UNREADABLE) from error
        if fault := _BINARY.search(text) or (encoding == "cp1252" and _GARBLED.search(text)):
            raise InputError(path, line + text.count("\n", 0, fault.start()), _UNREADABLE)
        line += text.count("\n")
        yield text


def _encoding_of(path: FilePath, block: bytes) -> str:
    sample = block if len(block) < _BLOCK_BYTES else _WHOLE_CHARACTERS.findall(block)[0]
    possible = _ENCODINGS if b"\0" in sample else _ENCODINGS[:3]  # Latin in UTF-16 has NULs
    matches = from_bytes(
        sample, cp_isolation=possible, preemptive_behaviour=False, threshold=math.inf
    )
    if not matches:
        raise InputError(path, None, _UNREADABLE)
    # `best()` misreads short texts.
    best = max(matches, key=lambda match: _plausibility(str(match), match.encoding))
    if best.encoding == "cp1252":
        _log.warning("%s is not UTF-8; reading it as Windows-1252", path)
    # Named with its byte order, a codec leaves the mark in the text.
    is_marked = best.encoding in ("utf_16", "utf_32")
    order = ("_le" if block[0] == 0xFF else "_be") if is_marked else ""
    return best.encoding + order


def _plausibility(text: str, encoding: str) -> tuple[bool, float, int]:
    ascii_share = len(text.encode("ascii", "ignore")) / (len(text) or 1)
    return "\0" not in text, ascii_share, -_ENCODINGS.index(encoding)
