import gzip
import io
import os
import random
import stat
import sys
from pathlib import Path

import pytest

from docdecoder.core import files
from docdecoder.core.errors import InputError
from docdecoder.core.files import atomic_output, iter_lines, read_text

LINES = ["“Café” costs 3 €.", "", "Größe"]


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_way_of_saving_reads_the_same(save, encoding, line_end, compress):
    path = save(compress("".join(line + line_end for line in LINES).encode(encoding)))
    assert list(iter_lines(path)) == LINES
    assert read_text(path) == "\n".join(LINES) + "\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", ["Größe", "ok\n", "Andrés", "en;fr\ncar;véhicule\n", "© ± ½ §\n"])
def test_a_short_text_is_read_rightly(save, text, encoding):
    assert read_text(save(text.encode(encoding))) == text


def test_the_first_block_may_end_inside_a_character(save):
    text = "a" + "é ab " * 100_000
    assert all(read_text(save(text[shift:])) == text[shift:] for shift in range(6))


def test_only_line_feeds_part_lines(save):
    line = "a\u2028b\x85c\x0cd\re"
    assert list(iter_lines(save(f"{line}\nlast"))) == [line, "last"]


def test_characters_and_line_ends_may_straddle_blocks(save, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK_BYTES", 31)
    lines = ["é" * length for length in range(20)]
    assert list(iter_lines(save("\r\n".join(lines)))) == lines


def test_windows_1252_may_show_itself_late(save):
    path = save(b"plain\n" * 100_000 + b"caf\xe9\n")
    assert list(iter_lines(path))[-1] == "café"


def test_standard_input_may_be_compressed(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(b"a\nb\n"))))
    assert list(iter_lines("-")) == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"some text\n" * 500, mtime=0)[:-12], "truncated"),
        (b"\x1f\x8b" + b"junk" * 10, "damaged"),
        (random.Random(1).randbytes(2000), "not text"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08", "not text"),
        (b"fine\n" * 2000 + b"\x00", ":2001: not text"),
        ("é\nè\n".encode() + b"\xff\n", ":1: not text"),
        ("Привет, мир".encode("cp1251"), "save it as UTF-8"),
        ("text".encode("utf-16")[:-1], "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_refused(save, content, message):
    with pytest.raises(InputError, match=message):
        read_text(save(content))


def test_missing_files_and_folders_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="is a directory"):
        read_text(tmp_path)


def test_size_limits_hold_for_compressed_files(save, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 1000)
    monkeypatch.setattr(files, "MAX_TEXT_CHARACTERS", 1000)
    path = save(gzip.compress(b"ok\n" + b"a" * 1_000_000))
    with pytest.raises(InputError, match=":2: a line of over 1,000"):
        list(iter_lines(path))
    with pytest.raises(InputError, match="more than 1,000"):
        read_text(path)


def test_a_failed_write_leaves_the_old_file(save):
    path = save("old")
    with pytest.raises(KeyboardInterrupt), atomic_output(path) as out:
        out.write(b"half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


def test_output_keeps_links_and_permissions(save, tmp_path):
    path = save("old")
    path.chmod(0o640)
    link = tmp_path / "link"
    link.symlink_to(path)
    with atomic_output(link) as out:
        out.write(b"new")
    assert link.is_symlink()
    assert path.read_text() == "new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


def test_a_missing_folder_is_named(tmp_path):
    message = r"out\.txt: cannot write: its folder does not exist"
    with pytest.raises(InputError, match=message), atomic_output(tmp_path / "no" / "out.txt"):
        pass


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_line():
    with pytest.raises(InputError, match="no space left"), atomic_output("/dev/full") as out:
        out.write(b"text")


def test_a_named_pipe_is_written_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with atomic_output(pipe) as out:
        out.write(b"text")
    assert os.read(reader, 10) == b"text"
    with pytest.raises(BrokenPipeError), atomic_output(pipe) as out:
        os.close(reader)
        out.write(b"nobody listens")
