"""Other people's programs against ours. They are too heavy for the suite, so name the files:

    pytest tests/programs/check_*.py

Each program is installed once, under .pytest_cache. That takes micromamba and npm.
"""

import shutil
import socket
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def installed(request):
    """Gives a folder in which these commands have been run."""

    def install(name, *commands):
        folder = request.config.cache.mkdir(name)
        if not (folder / "done").exists():
            if not shutil.which(commands[0][0]):
                pytest.skip(f"needs {commands[0][0]}")
            for command in commands:
                subprocess.run(command, cwd=folder, check=True)
            (folder / "done").touch()
        return folder

    return install


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    """A server for French alone, as a user starts it."""
    flags = ["--to", "fr", "--model", "google-t5/t5-small", "--port", "0", "--threads", "1"]
    flags += ["--data", tmp_path_factory.mktemp("data")]
    command = [sys.executable, "-m", "docdecoder", "serve", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(line.split()[-1] for line in server.stderr if "listening" in line)
        finally:
            server.terminate()
        assert server.stderr.read().split() in ([], ["docdecoder:", "terminated"])
