"""Reading text files however they were saved, and writing output whole or not at all."""

import codecs
import errno
import gzip
import logging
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

from docdecoder.core.errors import InputError

FilePath = str | os.PathLike[str]

BYTE_ORDER_MARK = "\ufeff"
MAX_LINE_CHARACTERS = 16 << 20
MAX_TEXT_CHARACTERS = 256 << 20  # of a file that is read whole

_BLOCK_BYTES = 1 << 18
_GZIP_MAGIC = b"\x1f\x8b"
# UTF-32's little-endian mark begins with UTF-16's, so it has to be tried first.
_UNICODE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
_BINARY_KINDS = {
    b"PK\x03\x04": "a zip archive or an Office file",
    b"\xd0\xcf\x11\xe0": "an Office file",
    b"%PDF-": "a PDF file",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY&SY": "a bzip2 archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
}
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_LONG_NON_ASCII_RUN = re.compile(rb"[\xc0-\xff]{5}")

_log = logging.getLogger(__name__)


def read_text(path: FilePath, *, verbatim: bool = False) -> str:
    """Return a file's text with "\\n" line ends and no byte order mark, unless `verbatim`."""
    blocks = []
    size = 0
    for block in _iter_text(path):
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
        if verbatim:
            yield from (line + line_end for line in lines)
        elif "\r" in text:
            yield from (line.rstrip("\r") for line in lines)
        else:
            yield from lines
        count += len(lines)
        if len(rest) > MAX_LINE_CHARACTERS:
            raise InputError(path, count + 1, f"a line of over {MAX_LINE_CHARACTERS:,} characters")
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
        raise InputError(name, None, f"cannot write: {_describe(error)}") from error


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    partial = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.partial")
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


def _describe(error: OSError) -> str:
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


def _iter_bytes(path: FilePath) -> Iterator[bytes]:
    try:
        with ExitStack() as stack:
            file = (
                sys.stdin.buffer if str(path) == "-" else stack.enter_context(Path(path).open("rb"))
            )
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
        raise InputError(path, None, _describe(error)) from error


def _iter_text(path: FilePath) -> Iterator[str]:
    blocks = _iter_bytes(path)
    head = next(blocks, b"")
    encoding = _detect_encoding(path, head)
    decoder = codecs.getincrementaldecoder(encoding)()
    only_ascii = encoding == "utf-8"  # so far: the file may yet turn out to be Windows-1252
    line = 1
    for block in chain([head], blocks, [b""]):
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            if not only_ascii or (legacy := _decode_legacy(error.object)) is None:
                line += error.object[: error.start].decode(encoding, "ignore").count("\n")
                cause = f"not valid {encoding.upper()}; save the file as UTF-8"
                raise InputError(path, line, cause) from error
            _log.warning("%s is not UTF-8; reading it as Windows-1252", path)
            text, encoding, only_ascii = legacy, "windows-1252", False
            decoder = codecs.getincrementaldecoder(encoding)()
        if "\0" in text:
            line += text.count("\n", 0, text.index("\0"))
            raise InputError(path, line, "not a text file: it holds a NUL byte")
        only_ascii = only_ascii and text.isascii()
        line += text.count("\n")
        yield text


def _detect_encoding(path: FilePath, head: bytes) -> str:
    for encoding in _UNICODE_ENCODINGS:
        if head.startswith(BYTE_ORDER_MARK.encode(encoding)):
            return encoding
    for magic, kind in _BINARY_KINDS.items():
        if head.startswith(magic):
            raise InputError(path, None, f"{kind}, not text; unpack it or save it as text")
    sample = head[:4096]
    if b"\0" in sample:
        # Without a mark, a wide encoding shows itself by giving mostly Latin letters.
        for encoding in _UNICODE_ENCODINGS[:-1]:
            text = sample.decode(encoding, "replace")
            latin = sum(" " <= character <= "\xff" or character in "\t\r\n" for character in text)
            if latin > 0.7 * len(text) and "\0" not in text:
                return encoding
    if len(_CONTROL_BYTE.findall(sample)) > max(1, len(sample) // 50):
        raise InputError(path, None, "not a text file: it holds binary data")
    return "utf-8"


def _decode_legacy(data: bytes) -> str | None:
    """Read bytes as Windows-1252, unless they look like damaged UTF-8 or another script."""
    text = data.decode("utf-8", "replace")
    invalid = text.count("\ufffd")
    valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
    if valid >= invalid or _LONG_NON_ASCII_RUN.search(data):
        return None
    try:
        return data.decode("windows-1252")
    except UnicodeDecodeError:
        return None
