"""`docdecoder ablate`."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from docdecoder.cli import display
from docdecoder.cli.eval.output import Resample, print_table
from docdecoder.cli.experiments import Limit, Reference, Source, SuiteName, Sweep, open_experiment
from docdecoder.cli.options import (
    SCORE,
    SEARCH,
    Annotations,
    Draft,
    Format,
    Gender,
    Genders,
    Nbest,
    Ray,
    flag,
    with_decoder_options,
)
from docdecoder.core.errors import UsageError, check_number, describe_unknown
from docdecoder.core.progress import Progress
from docdecoder.pipeline.options import DecoderOptions

_OUTPUT = "Output"
_CACHED_RUN = 0.1  # of the time of the first


@with_decoder_options
def ablate(
    options: DecoderOptions,
    source: Source,
    reference: Reference = None,
    suite: SuiteName = None,
    limit: Limit = None,
    format: Format = None,
    nbest: Nbest = None,
    draft: Draft = None,
    gender: Gender = None,
    genders: Genders = None,
    annotations: Annotations = None,
    row: Annotated[
        list[str] | None,
        flag(
            SCORE,
            "NAME",
            "Run only these rows beside full: seed, greedy, 'no gender', 'only gender',"
            " 'no resegment', 'gender=4 terms=0'. Can be repeated.",
        ),
    ] = None,
    sweep: Sweep = None,
    grid: Annotated[
        bool, flag(SCORE, None, "Try every combination of the sweeps.", "--grid")
    ] = False,
    without: Annotated[
        list[str] | None, flag(SEARCH, "OPERATION|all", "Add a row with an operation switched off.")
    ] = None,
    greedy: Annotated[
        bool, flag(SEARCH, None, "Add a row that reranks sentence by sentence.", "--greedy")
    ] = False,
    seeds: Annotated[int, flag(SEARCH, "N", "Show the spread over N random seeds.")] = 1,
    ray: Ray = None,
    resample: Resample = "segment",
    column: Annotated[
        list[str] | None,
        flag(_OUTPUT, "SCORE", "Show these scores, such as autoprf_recall. Can be repeated."),
    ] = None,
    output: Annotated[
        list[Path] | None,
        flag(
            _OUTPUT,
            "FILE",
            "Also write the table as .md, .tex, .csv or .json. Can be repeated.",
            "--output",
            "-o",
        ),
    ] = None,
    outputs: Annotated[
        Path | None, flag(_OUTPUT, "DIR", "Write each row's translation into this folder.")
    ] = None,
    plot: Annotated[
        Path | None, flag(_OUTPUT, "FILE", "Draw the rows and the search as .png, .svg or .pdf.")
    ] = None,
    as_json: Annotated[
        bool, flag(_OUTPUT, None, "Print JSON in place of the table.", "--json")
    ] = False,
) -> None:
    """Measure what each feature, weight and operation is worth on a test set."""
    from docdecoder.core.files import atomic_output, make_folder
    from docdecoder.evaluation.ablation import tables
    from docdecoder.evaluation.ablation.outputs import RowOutputs
    from docdecoder.evaluation.ablation.settings import parse_sweeps, plan_settings
    from docdecoder.evaluation.scores.measures import Bootstrap
    from docdecoder.pipeline.jobs.files import refuse_overwriting
    from docdecoder.pipeline.jobs.inputs import SideFiles, given_gender
    from docdecoder.search.settings import OPERATIONS

    check_number("--seeds", seeds, 1, whole=True)
    sweeps = parse_sweeps(sweep or ())
    side = SideFiles(
        nbest, draft, [given_gender(one) for one in gender or ()], genders, annotations
    )
    writers = {path: tables.writer_for(path) for path in output or ()}
    read = [source, reference, *side.files, *options.files]
    refuse_overwriting(read, [*writers, plot])
    if plot:
        from docdecoder.evaluation.ablation import plots

        plots.check_plot_name(plot)
    with ExitStack() as stack:
        files = {path: stack.enter_context(atomic_output(path)) for path in writers}
        opening = open_experiment(
            options,
            source,
            reference,
            suite,
            side,
            format=format,
            limit=limit,
            ray=ray,
            aligned=bool(outputs),
        )
        experiment = stack.enter_context(opening)
        signature, tasks = dict(experiment.signature), experiment.tasks
        operations = [
            one for name in without or () for one in (OPERATIONS if name == "all" else [name])
        ]
        settings = plan_settings(
            experiment.options,
            list(signature["weights"]),
            names=[" ".join(name.split()) for name in row or ()],
            sweeps=sweeps,
            grid=grid,
            operations=operations,
            greedy=greedy,
        )
        texts = RowOutputs(outputs, signature["to"], experiment.source) if outputs else None
        if texts:
            refuse_overwriting(read, [*writers, plot, *(texts.path(one.name) for one in settings)])
            make_folder(texts.folder)
        sizes = [len(task.document.segments) for task in tasks]
        bootstrap = Bootstrap(resample, sizes)
        if column:  # a misspelt one should not come to light after hours
            _check_columns(column, experiment.suite.measure([["."] * size for size in sizes]))
        with _progress(sum(sizes), len(settings) * seeds, cached=options.cache) as progress:
            rows = replace(experiment, progress=progress).compare(settings, seeds, bootstrap)
        if texts:
            for one in rows:
                texts.write(one.setting.name, one.outcome.results)
        signature |= {"test_set": suite or source.name, "documents": len(tasks), "seeds": seeds}
        signature["bootstrap"] = bootstrap.signature()
        usual = [name for name, one in rows[0].outcome.measures.items() if one.role == "score"]
        ablation = tables.Ablation(rows, column or usual, signature)
        for path, write in writers.items():
            files[path].write(write(ablation).encode())
    if as_json:
        print(tables.as_json(ablation), end="")
    else:
        headings, *body = ablation.cells("\n")
        print_table(headings, body)
        print(*ablation.notes(), ablation.summary(), sep="\n")
    if plot:
        plots.draw(ablation, plot)
    if failed := sorted({name for one in rows for name in one.outcome.failed}):
        display.say(f"these documents were left untranslated in some rows: {', '.join(failed)}")
        raise typer.Exit(1)


def _check_columns(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise UsageError(describe_unknown("score", name, known))


@contextmanager
def _progress(segments: int, runs: int, *, cached: bool) -> Iterator[Progress]:
    """The first run does the models' work, which the others mostly find in the cache."""
    later = _CACHED_RUN if cached else 1.0
    done = 0.0
    with display.progress_bar("ablating", segments * (1 + later * (runs - 1))) as show:

        def advance(amount: float) -> None:
            nonlocal done
            show(amount if done < segments else amount * later)
            done += amount

        yield advance
