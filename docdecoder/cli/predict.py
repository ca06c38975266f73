"""`docdecoder predict`."""

from pathlib import Path
from typing import Annotated

import typer


def predict(
    task: Annotated[str, typer.Argument(help="A DiscoMT prediction file; - is standard input.")],
    to: Annotated[str, typer.Option(help="The target language: fr or de.")] = "fr",
    output: Annotated[
        str, typer.Option("--output", "-o", help="The file to write; - is standard output.")
    ] = "-",
    doc_ids: Annotated[
        Path | None,
        typer.Option(help="Each line's document id; without it, the file is one document."),
    ] = None,
    network: Annotated[
        Path | None, typer.Option(help="Weights from `train pronouns`, for the shipped ones.")
    ] = None,
    lm: Annotated[Path | None, typer.Option(help="An n-gram model, for the shipped one.")] = None,
    network_only: Annotated[
        bool, typer.Option("--network-only", help="Leave out every other model.")
    ] = False,
    judge: Annotated[
        str | None,
        typer.Option(metavar="NAME|none", help="A masked language model, for XLM-RoBERTa."),
    ] = None,
) -> None:
    """Fill in the pronouns of a DiscoMT pronoun-prediction file."""
    from docdecoder.core.files import atomic_output
    from docdecoder.features.pronoun.prediction import Predictor
    from docdecoder.features.pronoun.task_files import format_task, read_documents

    documents = read_documents(task, doc_ids)
    predictor = Predictor(to, network=network, lm=lm, network_only=network_only, judge=judge)
    with atomic_output(output) as out:
        for document in documents:
            out.write(format_task(predictor.fill(document)).encode())
