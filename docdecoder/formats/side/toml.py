"""A TOML file that can point at the line of a bad key."""

import re
import tomllib
from collections.abc import Collection
from typing import Any

from docdecoder.core.errors import InputError, describe_unknown
from docdecoder.core.files import FilePath, read_text


class TomlFile:
    def __init__(self, path: FilePath, text: str | None = None) -> None:
        """With `text`, the path only names it."""
        self.path = path
        self.text = read_text(path, content=None if text is None else text.encode(errors="replace"))
        try:
            # tomlkit, which writes these files, reports a repeated key at the wrong line.
            self.table = tomllib.loads(self.text)
        except (ValueError, RecursionError) as error:
            line = re.search(r"at line (\d+)", str(error))
            number = int(line[1]) if line else self.text.rstrip().count("\n") + 1
            raise InputError(path, number, f"not TOML: {error}") from None

    def check_version(self, kind: str, version: int, keys: Collection[str]) -> None:
        """Refuse another version, and any key that this one lacks."""
        if (own := self.table.get("version", version)) not in (version, str(version)):
            cause = f"{kind} version {own!r} is not {version}, which this release reads"
            raise self.error("version", cause)
        for key in self.table:
            if key not in keys:
                raise self.error(key, describe_unknown("key", key, keys))

    def section(self, name: str) -> dict[str, Any]:
        section = self.table.get(name, {})
        if not isinstance(section, dict):
            raise self.error(name, f"'{name}' must be a table, written [{name}]")
        return section

    def error(self, key: str, cause: str, section: str = "") -> InputError:
        heading = re.search(rf"^[ \t]*\[[ \t]*{section}\b", self.text, re.MULTILINE)
        start = heading.start() if section and heading else 0
        pattern = rf"^[ \t\[]*(?:{section}\.)?[\"']?{re.escape(key)}[\"']?[ \t]*[=.\]]"
        found = re.compile(pattern, re.MULTILINE).search(self.text, start)
        line = self.text.count("\n", 0, found.start()) + 1 if found else None
        return InputError(self.path, line, cause)
