"""The templates that the HTML report and the review page share. Jinja escapes every value."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from docdecoder.formats.reports.findings import kind_of, percentage
from docdecoder.formats.reports.marking import changed_runs

FOLDER = Path(__file__).parent


def open_templates(*folders: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([*folders, FOLDER]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {
        "changed_runs": changed_runs,
        "kind_of": kind_of,
        "percentage": percentage,
    }
    return environment
