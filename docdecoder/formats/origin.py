"""Where a file's content comes from."""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from docdecoder.core.errors import InputError
from docdecoder.core.files import FilePath, iter_lines, read_bytes, read_text

_SURROGATE = re.compile("[\ud800-\udfff]")


class Origin:
    """A file, a pipe or content in memory, which can be read any number of times, verbatim."""

    def __init__(self, path: FilePath, content: str | bytes | None = None) -> None:
        """With `content`, the path only names it."""
        self.path = path
        self._text = content if isinstance(content, str) else None
        self._data = None if isinstance(content, str) else content
        if self._text and (half := _SURROGATE.search(self._text)):
            line = self._text.count("\n", 0, half.start()) + 1
            raise InputError(path, line, "holds half of a surrogate pair, which is no character")
        is_pipe = content is None and (str(path) == "-" or not Path(path).is_file())
        self._replay = _Replay(iter_lines(path, verbatim=True)) if is_pipe else None

    def data(self) -> bytes:
        """Of a pipe, this has to be asked for first."""
        if self._data is None:
            self._data = read_bytes(self.path) if self._text is None else self._text.encode()
        return self._data

    def text(self) -> str:
        if self._text is None and self._replay and self._data is None:
            self._text = "".join(self._replay)
        if self._text is None:
            self._text = read_text(self.path, verbatim=True, content=self._data)
        return self._text

    def lines(self) -> Iterator[str]:
        if self._text is not None or self._data is not None:
            return (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", self.text()))
        return iter(self._replay) if self._replay else iter_lines(self.path, verbatim=True)


class _Replay:
    """Lines that come only once, kept on disk for later readers so that memory stays constant."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._spool = tempfile.SpooledTemporaryFile(max_size=1 << 20)  # noqa: SIM115

    def __del__(self) -> None:
        self._spool.close()

    def __iter__(self) -> Iterator[str]:
        offset = 0
        while True:
            self._spool.seek(offset)
            if stored := self._spool.readline():
                line = json.loads(stored)
            elif line := next(self._lines, None):
                self._spool.write(json.dumps(line).encode() + b"\n")
            else:
                return
            offset = self._spool.tell()
            yield line
