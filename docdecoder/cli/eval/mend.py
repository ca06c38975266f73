"""`docdecoder eval mend`."""

import json
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from docdecoder.cli.display import progress_bar
from docdecoder.cli.eval.output import AsJson, print_json, print_table
from docdecoder.cli.experiments import TEST_SET, Reference, Source
from docdecoder.cli.options import SEED, Format, Nbest, flag, with_decoder_options
from docdecoder.core.errors import UsageError
from docdecoder.core.process import keep_torch_out
from docdecoder.pipeline.options import DecoderOptions

if TYPE_CHECKING:
    from docdecoder.evaluation.mending.trial import Case, Trial

_OUTPUT = "Output"
_CONFIDENCES = (0.0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95)
_HEADINGS = {"harm_per_1000": "right changed, per 1,000", "repaired": "repaired, %"}

_Work = Callable[["Trial", DecoderOptions], None]


@with_decoder_options
def mend(
    options: DecoderOptions,
    source: Source,
    reference: Reference = None,
    suite: Annotated[
        str | None,
        flag(TEST_SET, "NAME", "In place of --ref: geneval, lopes, contrapro or bawden."),
    ] = None,
    limit: Annotated[
        int | None,
        flag(TEST_SET, "N", "A suite's sample, or the first documents that hold N segments."),
    ] = None,
    format: Format = None,
    draft: Annotated[Path | None, flag(SEED, "FILE", "A system's translation of INPUT.")] = None,
    nbest: Nbest = None,
    changes: Annotated[
        Path | None, flag(_OUTPUT, "FILE", "Write each changed or wrong sentence, as JSON Lines.")
    ] = None,
    plot: Annotated[
        Path | None, flag(_OUTPUT, "FILE", "Draw repair against harm as .png, .svg or .pdf.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Harm to right translations, repair of wrong ones, and the edits of a system's output."""
    keep_torch_out()
    from docdecoder.core.files import atomic_output
    from docdecoder.evaluation.mending.trial import Trial
    from docdecoder.pipeline.jobs.files import refuse_overwriting
    from docdecoder.pipeline.service import Service

    if (reference is None) == (suite is None):
        raise UsageError("give either --ref or --suite")
    if options.to is None or (limit is not None and limit < 1):
        raise UsageError("eval mend needs --to, and a --limit of at least 1")
    refuse_overwriting([source, reference, draft, nbest, *options.files], [changes, plot])
    if plot:
        from docdecoder.evaluation.ablation.plots import check_plot_name

        check_plot_name(plot)
    if reference is not None:
        work, segments = _on_documents(options, source, reference, format, limit, draft, nbest)
    elif draft or nbest or options.model or options.system:
        raise UsageError("a system's output goes with --ref; a --suite brings its own drafts")
    else:
        work, segments = _on_suite(suite or "", source, options.to, limit)
    if options.quotes == "auto":  # references have real faults there, which are no harm to mend
        options = replace(options, quotes="keep")
    service, trials = Service(), []
    with ExitStack() as stack:
        changes_file = stack.enter_context(atomic_output(changes)) if changes else None
        progress = stack.enter_context(progress_bar("mending", 2 * segments))
        for own in (options, replace(options, confidence=0.0)):
            for_drafts = replace(own, model=None, system=None, has_hypotheses=True)
            trials.append(Trial(service, for_drafts, progress))
            work(trials[-1], own)
        if changes_file:
            for run, trial in zip(("in force", "0"), trials, strict=True):
                changes_file.writelines(_json_line(run, case) for case in trial.cases)
    as_set, at_zero = trials
    _print(
        as_set, at_zero, {"test_set": suite or source.name, "seed_model": options.model}, as_json
    )
    if plot:
        from docdecoder.evaluation.mending.plot import draw

        draw(as_set, at_zero, f"{suite or source.name}, into {options.to}", plot)


def _on_suite(name: str, path: Path, language: str, limit: int | None) -> tuple[_Work, int]:
    """The work, and the segments that it goes through."""
    from docdecoder.evaluation.mending.pairs import draft_pairs
    from docdecoder.evaluation.suites.contrastive import ContrastiveSet
    from docdecoder.evaluation.suites.geneval import GenEval
    from docdecoder.evaluation.suites.registry import load_suite

    suite = load_suite(name, path, language, limit)
    if not isinstance(suite, ContrastiveSet | GenEval):
        raise UsageError(
            f"{name} has no wrong translations; use geneval, lopes, contrapro or bawden"
        )
    pairs = draft_pairs(suite)
    return lambda trial, _: trial.mend_pairs(pairs), sum(2 * len(one.segments) for one, _ in pairs)


def _on_documents(
    options: DecoderOptions,
    source: Path,
    reference: Path,
    format: str | None,
    limit: int | None,
    draft: Path | None,
    nbest: Path | None,
) -> tuple[_Work, int]:
    from docdecoder.evaluation.mending.corpus import (
        first_documents,
        read_documents,
        with_translation,
    )
    from docdecoder.pipeline.tasks import attach_nbest, make_tasks

    documents = read_documents(source, format)
    references = first_documents(with_translation(documents, reference, format), limit)
    has_system = bool(draft or nbest or options.model or options.system)
    tasks = make_tasks(
        with_translation(documents, draft, format, "hypothesis") if draft else documents
    )
    system_tasks = list(attach_nbest(tasks, nbest) if nbest else tasks)[: len(references)]

    def work(trial: "Trial", own: DecoderOptions) -> None:
        trial.mend_references(references)
        if has_system:
            trial.mend_system(
                references, replace(own, has_hypotheses=bool(draft or nbest)), system_tasks
            )

    return work, (4 if has_system else 2) * sum(len(one.segments) for one in references)


def _json_line(confidence: str, case: "Case") -> bytes:
    row = {"confidence": confidence, **case._asdict()}
    row["steps"] = [step._asdict() for step in case.steps]
    return f"{json.dumps(row, ensure_ascii=False)}\n".encode(errors="replace")


def _print(as_set: "Trial", at_zero: "Trial", about: Mapping[str, object], as_json: bool) -> None:
    scores = as_set.scores()
    tables = {
        "confidence": {f"{least:g}": at_zero.scores(least) for least in _CONFIDENCES},
        "feature": as_set.by_feature(),
        "error": as_set.by_error(),
    }
    if as_json:
        report = {"sentences": as_set.sentences, **scores}
        report |= {f"by_{name}": table for name, table in tables.items()}
        print_json(report, {**as_set.service.signature(as_set.options), **about})
        return
    print("Sentences:", ", ".join(f"{n:,} {given}" for given, n in as_set.sentences.items()))
    tables["confidence"] = {"in force": scores, **tables["confidence"]}
    for name, table in tables.items():
        if table:
            headings = (_HEADINGS.get(key, key) for key in next(iter(table.values())))
            print_table((name, *headings), ((key, *row.values()) for key, row in table.items()))
