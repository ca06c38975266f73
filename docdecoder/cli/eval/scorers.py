"""`docdecoder eval`: scorers for any system's output."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from docdecoder.cli.display import progress_bar
from docdecoder.cli.eval import manual as eval_manual
from docdecoder.cli.eval.marked import marked
from docdecoder.cli.eval.mend import mend
from docdecoder.cli.eval.output import (
    AsJson,
    Baseline,
    Output,
    Resample,
    print_measures,
    print_table,
)
from docdecoder.cli.options import Format, with_decoder_options
from docdecoder.core.errors import InputError, UsageError
from docdecoder.pipeline.options import DecoderOptions

if TYPE_CHECKING:
    from docdecoder.evaluation.scores.measures import Measure
    from docdecoder.pipeline.setup import Setup

app = typer.Typer(no_args_is_help=True, help="Score translations and pronoun predictions.")
app.add_typer(eval_manual.app, name="manual")
app.command()(marked)
app.command()(mend)

_Language = Annotated[str, typer.Option(metavar="fr|de|es", help="The output's language.")]


@app.command()
def translation(
    output: Output,
    source: Annotated[Path, typer.Option(metavar="FILE", help="The English text.")],
    reference: Annotated[Path, typer.Option(metavar="FILE", help="Its reference translation.")],
    to: _Language,
    baseline: Baseline = None,
    format: Format = None,
    links: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Word links, for tokenised text: once for the reference, once for the output, "
            "and once for any baseline, in that order.",
        ),
    ] = None,
    pronouns: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Source pronouns, in place of it and they.")
    ] = None,
    resample: Resample = "segment",
    as_json: AsJson = False,
) -> None:
    """BLEU, chrF, APT, AutoPRF and the consistency of terms."""
    from docdecoder.core.files import read_text
    from docdecoder.evaluation.scores.bitext import document_sizes, read_counterparts, read_linked
    from docdecoder.evaluation.scores.measures import Bootstrap
    from docdecoder.evaluation.scores.overlap import signatures
    from docdecoder.evaluation.scores.pronouns import SOURCE_PRONOUNS
    from docdecoder.evaluation.suites.translation import ParallelSet, measure_linked

    wanted = read_text(pronouns).split() if pronouns else list(SOURCE_PRONOUNS)
    if pronouns and not wanted:
        raise InputError(pronouns, None, "lists no pronouns")
    systems = [output, baseline] if baseline else [output]
    if links:
        if len(links) != len(systems) + 1:
            raise UsageError("give --links for the reference, the output and any --baseline")
        files = zip([str(reference), *systems], links, strict=True)
        references, *linked = (read_linked(source, text, its_links) for text, its_links in files)
        bootstrap = Bootstrap(resample, document_sizes(references))
        measures = [measure_linked(pairs, references, to, wanted) for pairs in linked]
    else:
        suite = replace(
            ParallelSet.read(source, reference, to, format), pronouns=wanted, detailed=True
        )
        bootstrap = Bootstrap(resample, [len(one.segments) for one in suite.sources])
        texts = [read_counterparts(suite.sources, path, format) for path in systems]
        measures = [suite.measure(translations) for translations in texts]
    signature = {"language": to, "links": "given" if links else "own", **signatures()}
    print_measures(measures[0], measures[1] if baseline else None, signature, as_json, bootstrap)


@app.command()
def winomt(
    output: Output,
    gold: Annotated[Path, typer.Option(metavar="FILE", help="WinoMT's en.txt.")],
    to: _Language,
    baseline: Baseline = None,
    winobias: Annotated[
        bool, typer.Option("--winobias", help="Score only the first 3,168 rows.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Gender accuracy on WinoMT, with delta-G, spread and clashes."""
    from docdecoder.evaluation.suites.winomt import WinoMT

    whole = WinoMT.read(gold, to)
    suite = whole.winobias() if winobias else whole

    def measure(path: str) -> "dict[str, Measure]":
        return suite.measure(suite.read_translations(path, total=len(whole.rows)))

    print_measures(
        measure(output), measure(baseline) if baseline else None, {"language": to}, as_json
    )


@app.command()
def geneval(
    output: Output,
    gold: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The English 2to1 file, with its references beside it."),
    ],
    baseline: Baseline = None,
    as_json: AsJson = False,
) -> None:
    """Gender accuracy on MT-GenEval's contextual set, with chrF."""
    from docdecoder.evaluation.scores.overlap import signatures
    from docdecoder.evaluation.suites.geneval import GenEval

    suite = GenEval.read(gold)
    print_measures(
        suite.measure(suite.read_translations(output)),
        suite.measure(suite.read_translations(baseline)) if baseline else None,
        {"language": suite.language, "chrf": signatures()["chrf"]},
        as_json,
    )


@app.command()
def formality(
    output: Output,
    wanted: Annotated[
        Path, typer.Option(metavar="FILE", help="The annotated reference in the wanted register.")
    ],
    other: Annotated[Path, typer.Option(metavar="FILE", help="That in the other register.")],
    baseline: Baseline = None,
    as_json: AsJson = False,
) -> None:
    """Strict, exact and matched accuracy of the register on CoCoA-MT."""
    from docdecoder.evaluation.suites.formality import FormalitySet

    suite = FormalitySet.read(wanted, other)
    rival = suite.measure(suite.read_translations(baseline)) if baseline else None
    print_measures(suite.measure(suite.read_translations(output)), rival, {}, as_json)


@app.command()
def prediction(
    system: Output,
    gold: Annotated[Path, typer.Option(metavar="FILE", help="The task's file with its labels.")],
    baseline: Baseline = None,
    resample: Resample = "segment",
    doc_ids: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Each line's document, for --resample.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Macro-F, macro-recall and accuracy on the DiscoMT pronoun-prediction task."""
    from docdecoder.evaluation.scores.measures import Bootstrap
    from docdecoder.evaluation.scores.prediction import ClassScore, compare_predictions
    from docdecoder.features.pronoun.task_files import read_documents

    if resample == "document" and doc_ids is None:
        raise UsageError("--resample document needs the task's --doc-ids")
    bootstrap = Bootstrap(
        resample, list(map(len, read_documents(gold, doc_ids))) if doc_ids else ()
    )
    confusion = compare_predictions(gold, system)
    rival = compare_predictions(gold, baseline).measures() if baseline else None
    names, counts = confusion.classes, confusion.counts.sum(axis=0).tolist()
    matrix = {
        name: dict(zip(names, row, strict=True)) for name, row in zip(names, counts, strict=True)
    }
    classes = {name: confusion.of_class(name)._asdict() for name in names}
    extra = {"classes": classes, "confusion": matrix}
    items = sum(map(sum, counts))
    print_measures(confusion.measures(), rival, {}, as_json, bootstrap, items=items, extra=extra)
    if as_json:
        return
    print_table(("class", *ClassScore._fields), ((n, *confusion.of_class(n)) for n in names))
    print_table(("gold", *names), ((name, *row.values()) for name, row in matrix.items()))


@app.command()
@with_decoder_options
def contrastive(
    examples: Annotated[
        Path, typer.Argument(help="One of Bawden's .json files, or examples in JSON Lines.")
    ],
    options: DecoderOptions,
    generate: Annotated[
        bool, typer.Option("--generate", help="Translate, in place of ranking the given variants.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Take an evenly spread sample.")
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(metavar="PROFILE", help="Compare with a profile, such as plain."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run the decoder on the Bawden, Lopes or ContraPro set."""
    from docdecoder.evaluation.suites.contrastive import ContrastiveSet
    from docdecoder.evaluation.suites.variants import score_variants
    from docdecoder.pipeline.service import Service, decode
    from docdecoder.pipeline.tasks import make_tasks

    suite, service = ContrastiveSet.read(examples).sample(limit), Service()

    def rank(setup: "Setup") -> "dict[str, Measure]":
        with progress_bar("ranking", len(suite.examples)) as advance:
            return suite.rank(partial(score_variants, setup), advance)

    def translate(setup: "Setup") -> "dict[str, Measure]":
        documents = suite.documents()
        with progress_bar("translating", sum(len(one.segments) for one in documents)) as advance:
            results = decode(service, setup.options, make_tasks(documents), advance)
        if failed := next((result for result in results if result.error), None):
            raise InputError(examples, None, f"item {failed.id} failed: {failed.error}")
        return suite.measure([[part.text for part in result.segments] for result in results])

    setup, run = service.setup(options), translate if generate else rank
    rival = service.setup(replace(options, profile=against, weights={})) if against else None
    signature = {**setup.signature(), "mode": "generate" if generate else "rank"}
    print_measures(run(setup), run(rival) if rival else None, signature, as_json)
