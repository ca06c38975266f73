"""Weblate's own DeepL and LibreTranslate classes, unchanged, in a Python of their own."""

import json
import os
import subprocess
from pathlib import Path

import pytest

VERSION = "2026.10.1"


@pytest.fixture(scope="module")
def said(installed, url, tmp_path_factory):
    """What Weblate got at each step of `inside_weblate.py`."""
    # Its backup program is left out: that has to be compiled, and has no part in translating.
    folder = installed(
        f"weblate-{VERSION}",
        ["micromamba", "create", "-qy", "-p", "./env", "-c", "conda-forge", "python=3.13", "uv"],
        ["sh", "-c", "echo borgbackup > left-out"],
        f"env/bin/uv pip install -p env --excludes left-out weblate=={VERSION} psycopg[binary]".split(),
    )
    settings = {
        "DJANGO_SETTINGS_MODULE": "weblate.settings_test",
        "CI_BASE_DIR": str(tmp_path_factory.mktemp("weblate")),
    }
    command = [folder / "env/bin/python", "-I", Path(__file__).with_name("inside_weblate.py"), url]
    return json.loads(subprocess.check_output(command, env=os.environ | settings))


def test_the_settings_are_valid(said):
    assert said["form errors"] == [{}, {}]


def test_formality(said):
    assert "tu" in said["informal"].lower() and "vous" in said["formal"].lower()


def test_a_glossary_is_created_used_and_updated(said):
    assert "l'appareil" in said["first glossary"] and "l'engin" in said["second glossary"]
    (first,), (second,) = said["stored first"].items(), said["stored second"].items()
    assert first[0] != second[0] and first[1] == second[1]  # a new name, and the same id


@pytest.mark.parametrize("service", ["DeepL", "LibreTranslate"])
def test_a_batch_keeps_its_placeholders(said, service):
    table, green, files, bold = said[service]
    assert (table, green) == ("J'ai acheté une table.", "Elle est verte.")
    assert all(part in files for part in ("%(name)s", "%(count)d fichiers"))
    assert "voiture <b>rouge</b>" in bold and "&amp;" not in bold
