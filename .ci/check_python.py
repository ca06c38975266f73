"""Refuse a Python that the dependencies have no wheels for, before pip tries to compile them.

Old versions have to run this too, so it cannot read pyproject.toml with tomllib.
"""

import platform
import re
import sys
from pathlib import Path

project = (Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8")
first, end = map(int, re.findall(r'requires-python = ">=3\.(\d+),<3\.(\d+)"', project)[0])

if not (3, first) <= sys.version_info[:2] < (3, end):
    sys.exit(
        f"docdecoder needs Python 3.{first} to 3.{end - 1}, not {platform.python_version()};"
        f" name another, as in: make demo PYTHON=python3.{end - 1}"
    )
if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
    sys.exit(
        "docdecoder needs torch 2.6 or later, which is not built for Intel Macs;"
        " use a Linux container, or on Apple silicon a Python for arm64"
    )
