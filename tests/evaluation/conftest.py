import json

import pytest
from typer.testing import CliRunner

from docdecoder.cli.eval.scorers import app


@pytest.fixture
def write(tmp_path):
    def write_lines(name, *lines):
        path = tmp_path / name
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return path

    return write_lines


@pytest.fixture
def printed():
    """What an `eval` command prints. Its errors are raised."""

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture
def scores(printed):
    return lambda *arguments: json.loads(printed(*arguments, "--json"))
