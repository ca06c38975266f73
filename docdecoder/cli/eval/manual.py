"""`docdecoder eval manual`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docdecoder.cli.display import say
from docdecoder.cli.eval.output import AsJson, Output, print_json, print_table
from docdecoder.cli.options import Format

if TYPE_CHECKING:
    from docdecoder.evaluation.manual.scores import Ratio

app = typer.Typer(no_args_is_help=True, help="Have people judge a sample of pronouns.")


@app.command()
def write(
    output: Output,
    source: Annotated[Path, typer.Option(metavar="FILE", help="The English text.")],
    to: Annotated[str, typer.Option(metavar="fr|de", help="The output's language.")],
    sheet: Annotated[Path, typer.Option("--sheet", "-o", metavar="FILE", help="The CSV to write.")],
    size: Annotated[int, typer.Option(min=1, metavar="N", help="How many pronouns.")] = 210,
    seed: Annotated[int, typer.Option(metavar="N", help="The random seed.")] = 1,
    format: Format = None,
) -> None:
    """Write a sheet of hidden pronouns to fill in, and its key."""
    from docdecoder.evaluation.manual.sheets import key_beside, sample_questions, write_sheet
    from docdecoder.evaluation.scores.bitext import read_counterparts, read_source

    documents = read_source(source, format)
    translations = read_counterparts(documents, output, format)
    questions = sample_questions(documents, translations, to, size, seed)
    write_sheet(sheet, questions, to)
    say(f"{sheet} has {len(questions)} pronouns; keep {key_beside(sheet)} from the judges")


@app.command()
def score(
    sheet: Annotated[Path, typer.Argument(help="A filled-in sheet.")],
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its key, if that is not beside it.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score a filled-in sheet: accuracies, precision, Rmax and Fmax."""
    from docdecoder.evaluation.manual.scores import score_judgements
    from docdecoder.evaluation.manual.sheets import key_beside, read_sheet

    judgements, language = read_sheet(sheet, key or key_beside(sheet))
    scores = score_judgements(judgements, language)
    accuracies = {
        "accuracy_with_other": scores.with_other,
        "accuracy_without_other": scores.without_other,
    }
    classes = {**scores.pronouns, "micro_average": scores.micro_average}
    if as_json:
        report = {
            "items": len(judgements),
            **{name: ratio.score for name, ratio in accuracies.items()},
            "bad_translations": scores.bad_translations,
            "classes": {
                name: {"precision": one.precision.score, "rmax": one.rmax.score, "fmax": one.fmax}
                for name, one in classes.items()
            },
        }
        print_json(report, {"language": language})
        return
    totals = [(name, _written_out(ratio)) for name, ratio in accuracies.items()]
    print_table(
        (f"{len(judgements)} items", "%"), [*totals, ("bad_translations", scores.bad_translations)]
    )
    print_table(
        ("class", "precision", "Rmax", "Fmax"),
        ((name, *map(_written_out, one), one.fmax) for name, one in classes.items()),
    )


def _written_out(ratio: "Ratio") -> str:
    return f"{ratio.right}/{ratio.total} = {ratio.score:6.2f}"
