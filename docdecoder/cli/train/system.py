"""`docdecoder train system`."""

from pathlib import Path
from typing import Annotated, Any

import typer


def _ready_made(help_text: str) -> Any:
    return typer.Option(metavar="FILE", help=help_text, rich_help_panel="Ready-made files")


def train_system(
    corpora: Annotated[
        list[Path],
        typer.Argument(help="Parallel corpora: NAME for NAME.en and NAME.fr, with or without .gz."),
    ],
    to: Annotated[str, typer.Option(help="The target language.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The system's folder.")],
    source: Annotated[str, typer.Option("--from", help="The source language.")] = "en",
    tokenized: Annotated[
        bool, typer.Option("--tokenized", help="The text is tokenised already.")
    ] = False,
    monolingual: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="More target text for the word model. Repeatable."),
    ] = None,
    no_placeholders: Annotated[
        bool, typer.Option("--no-placeholders", help="Keep il and elle apart in every model.")
    ] = False,
    alignments: Annotated[
        Path | None, _ready_made("Word links such as 0-1, a line for each pair of all corpora.")
    ] = None,
    classes: Annotated[Path | None, _ready_made("Word classes, from mkcls or Brown.")] = None,
    word_lm: Annotated[Path | None, _ready_made("An ARPA model of target words.")] = None,
    bilingual_lm: Annotated[Path | None, _ready_made("An ARPA model of bilingual tokens.")] = None,
    class_lm: Annotated[Path | None, _ready_made("An ARPA model of the --classes.")] = None,
) -> None:
    """Train a phrase-based system on parallel text. Run it again to resume."""
    from docdecoder.training.system import train as system

    ready = system.ReadyMade(alignments, classes, word_lm, bilingual_lm, class_lm)
    system.train_system(
        corpora,
        (source, to),
        output,
        tokenized=tokenized,
        monolingual=monolingual or (),
        ready=ready,
        placeholders=not no_placeholders,
    )
