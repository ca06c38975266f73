"""`docdecoder tune`."""

import shlex
import sys
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Annotated

import typer

from docdecoder.cli import display
from docdecoder.cli.experiments import Limit, Reference, Source, SuiteName, Sweep, open_experiment
from docdecoder.cli.options import (
    SCORE,
    Draft,
    Format,
    Gender,
    Genders,
    Nbest,
    flag,
    with_decoder_options,
)
from docdecoder.core.errors import InputError, UsageError
from docdecoder.pipeline.options import DecoderOptions


@with_decoder_options
def tune(
    options: DecoderOptions,
    source: Source,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The profile to write.")
    ],
    objective: Annotated[
        str | None,
        flag(
            SCORE,
            "SCORE",
            "Tune the document features for this column of ablate, such as apt or accuracy."
            " Without it, tune a --system's weights for BLEU.",
            "--for",
        ),
    ] = None,
    max_bleu_loss: Annotated[
        float, flag(SCORE, "POINTS", "With --for: against the seed. The default is 0.1.")
    ] = 0.1,
    sweep: Sweep = None,
    rounds: Annotated[
        int, flag(SCORE, "N", "For a system: the most times to decode. The default is 12.")
    ] = 12,
    reference: Reference = None,
    suite: SuiteName = None,
    limit: Limit = None,
    format: Format = None,
    nbest: Nbest = None,
    draft: Draft = None,
    gender: Gender = None,
    genders: Genders = None,
) -> None:
    """Tune weights on a development set and write them as a profile."""
    from docdecoder.evaluation.ablation.settings import check_sweeps, parse_sweeps
    from docdecoder.evaluation.ablation.weight_tuning import default_sweeps, tune_weights
    from docdecoder.pipeline.jobs.files import refuse_overwriting
    from docdecoder.pipeline.jobs.inputs import SideFiles, given_gender

    side = SideFiles(nbest, draft, [given_gender(one) for one in gender or ()], genders)
    refuse_overwriting([source, reference, *side.files, *options.files], [output])
    if output.is_dir() or not output.parent.is_dir():  # better said now than minutes later
        raise InputError(output, None, "cannot write: it is a folder, or its folder is missing")
    if objective is None:
        if options.system is None or reference is None or rounds < 2:
            raise UsageError("give --for SCORE, or else --system, --ref and at least 2 --rounds")
        _tune_system(options, options.system, source, reference, output, rounds)
        return
    with open_experiment(
        options, source, reference, suite, side, format=format, limit=limit
    ) as experiment:
        options = experiment.options
        scale = experiment.signature["scale"] if options.system else None
        start = _profile_weights(options)
        sweeps = parse_sweeps(sweep or ()) or default_sweeps(start)
        check_sweeps(sweeps, start)
        weights, best, seed = tune_weights(
            experiment.run, options, start, sweeps, objective, max_bleu_loss
        )
    before, after = (outcome.measures[objective].score for outcome in (seed, best))
    _save(output, options, weights, scale, f"{objective} {before:.2f} (seed) -> {after:.2f}")


def _tune_system(
    options: DecoderOptions,
    path: str | PathLike[str],
    source: Path,
    reference: Path,
    output: Path,
    rounds: int,
) -> None:
    from docdecoder.seeds.phrasebased.system import load_system
    from docdecoder.training.corpus.preparation import ParallelFiles
    from docdecoder.training.system import tuning

    system = load_system(path)
    languages = system.languages or ("en", options.to or "")
    if options.to not in (None, languages[1]):
        raise UsageError(f"the system translates into '{languages[1]}', not '{options.to}'")
    if not languages[1] and not options.tokenized:
        raise UsageError("the system does not name its languages; give --to or --tokenized")
    pairs = tuning.read_development_set(
        ParallelFiles(source, reference), languages, options.tokenized
    )
    start = {
        n: w
        for n, w in _profile_weights(options).items()
        if n in system.weights or n in options.weights
    }
    results = tuning.tune(
        system, pairs, start=start, rounds=rounds, seed=options.seed, threads=options.thread_count
    )
    best = None
    for result in results:
        if best is None or result.bleu > best.bleu:
            best = result  # saved at once, so that an interruption keeps it
            _save(output, options, best.weights, best.scale, f"BLEU {best.bleu:.2f} on tokens")


def _profile_weights(options: DecoderOptions) -> dict[str, float]:
    from docdecoder.pipeline.profiles import load_profile

    return dict(load_profile(options.profile).with_weights(options.weights).weights)


def _save(
    output: Path,
    options: DecoderOptions,
    weights: Mapping[str, float],
    scale: float | None,
    result: str,
) -> None:
    from docdecoder.pipeline.profiles import load_profile, save_profile

    profile = load_profile(options.profile).with_weights({**options.weights, **weights})
    profile = replace(profile, scale=scale or profile.scale)
    save_profile(output, profile, comment=f"{shlex.join(['docdecoder', *sys.argv[1:]])}\n{result}")
    display.say(f"{result}; wrote {output}")
