import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from docdecoder.core import jit

CALLEE = """from docdecoder.core.jit import inlined

@inlined
def answer():
    return {}
"""
CALLER = """from docdecoder.callee import answer
from docdecoder.core.jit import compiled

@compiled
def ask():
    return answer()

print(ask(), sum(ask.stats.cache_hits.values()))
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "docdecoder"
    (folder / "core").mkdir(parents=True)
    shutil.copy(jit.__file__, folder / "core")
    (folder / "__init__.py").touch()
    (folder / "caller.py").write_text(CALLER)
    (folder / "callee.py").write_text(CALLEE.format(1))
    return folder


def answer_and_cache_hits(package: Path, **environment):
    command = [sys.executable, "-B", "-m", "docdecoder.caller"]
    environment = {**os.environ, "NUMBA_CACHE_DIR": "", **environment}
    return subprocess.check_output(command, cwd=package.parent, env=environment, text=True).split()


def test_a_changed_callee_in_another_file_is_noticed(package):
    assert answer_and_cache_hits(package) == ["1", "0"]
    assert answer_and_cache_hits(package) == ["1", "1"]
    (package / "callee.py").write_text(CALLEE.format(2))
    assert answer_and_cache_hits(package) == ["2", "0"]


def test_runs_where_no_cache_can_be_written(package):
    blocked = package / "__pycache__"
    blocked.touch()  # a file stops even root from making the folder
    assert answer_and_cache_hits(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == [
        "1",
        "0",
    ]
