"""`docdecoder project`."""

from pathlib import Path
from typing import Annotated

import typer

from docdecoder.cli import display
from docdecoder.cli.options import Draft, Format, NoCache, Threads
from docdecoder.cli.translate import Inputs
from docdecoder.pipeline.options import DecoderOptions


def project(
    inputs: Inputs,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The file to write or add to.")
    ],
    to: Annotated[
        str | None, typer.Option(metavar="fr|de|es", help="The language to translate into.")
    ] = None,
    draft: Draft = None,
    format: Format = None,
    threads: Threads = None,
    no_cache: NoCache = False,
) -> None:
    """List a work's people, address and terms in a file to edit, for --project.

    Give all the English that you have, and the finished translations as --draft.
    Run again, it adds what is new and keeps your entries and comments.
    """
    from docdecoder.pipeline.project.running import earlier_project, open_work, write_project
    from docdecoder.pipeline.service import Service

    language = to or earlier_project(output).language
    options = DecoderOptions(to=language, threads=threads, cache=not no_cache)
    sources = open_work(inputs, draft, language, format, output)
    with display.progress_bar("reading", sum(one.segments for one in sources)) as progress:
        found = write_project(Service(), options, sources, output, progress)
    counts = {
        "people": found.people,
        "pairs": found.pairs,
        "terms": found.terms,
        "open questions": found.questions,
    }
    display.say(f"{output}: " + ", ".join(f"{name}: {len(own)}" for name, own in counts.items()))
