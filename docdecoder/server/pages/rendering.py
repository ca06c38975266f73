"""The templates of the pages."""

from pathlib import Path
from typing import Any

from docdecoder.formats.reports.marking import marked_in_place
from docdecoder.formats.reports.templates import open_templates
from docdecoder.server.pages.mismatches import without_flags

FOLDER = Path(__file__).parent

_templates = open_templates(FOLDER)
_templates.globals |= {"marked_in_place": marked_in_place, "without_flags": without_flags}


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)


def render_part(name: str, value: object) -> str:
    return str(getattr(_templates.get_template("parts.html").module, name)(value))
