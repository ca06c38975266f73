"""The `docdecoder` program: its commands, and how errors end it."""

import os
import sys
from typing import Annotated, Any

import typer

from docdecoder.cli import display
from docdecoder.cli.ablate import ablate
from docdecoder.cli.check import check
from docdecoder.cli.eval.scorers import app as eval_app
from docdecoder.cli.listing import cache, features, models
from docdecoder.cli.predict import predict
from docdecoder.cli.project import project
from docdecoder.cli.serve import serve
from docdecoder.cli.train.aligner import train_aligner
from docdecoder.cli.train.calibration import train_calibration
from docdecoder.cli.train.coreference import train_coreference
from docdecoder.cli.train.encoder import train_encoder
from docdecoder.cli.train.lm import train_lm
from docdecoder.cli.train.pronouns import train_pronouns
from docdecoder.cli.train.speakers import train_speakers
from docdecoder.cli.train.system import train_system
from docdecoder.cli.translate import translate
from docdecoder.cli.tune import tune
from docdecoder.core.errors import DocdecoderError, UsageError
from docdecoder.core.process import exiting_on_signals, tune_process
from docdecoder.version import __version__

# A shell's statuses: 128 and the signal's number.
_STOPPED = {129: "hung up", 130: "interrupted", 143: "terminated"}
_PIPE_CLOSED = 141

train_app = typer.Typer(no_args_is_help=True, help="Train a phrase-based system or a model.")
train_app.command("system")(train_system)
train_app.command("lm")(train_lm)
train_app.command("pronouns")(train_pronouns)
train_app.command("coreference")(train_coreference)
train_app.command("encoder")(train_encoder)
train_app.command("speakers")(train_speakers)
train_app.command("aligner")(train_aligner)
train_app.command("calibration")(train_calibration)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(translate)
app.command()(check)
app.command()(project)
app.command()(serve)
app.command()(ablate)
app.command()(tune)
app.command()(predict)
app.add_typer(eval_app, name="eval")
app.add_typer(train_app, name="train")
app.command()(features)
app.command()(models)
app.command()(cache)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"docdecoder {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Translate English documents so that pronouns, gender and terms hold across sentences."""


def _without_types_for_switches(command: Any) -> Any:
    """Typer's help would show each switch, `--help` included, as taking a <bool>."""
    for parameter in command.get_params(typer.Context(command)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for subcommand in getattr(command, "commands", {}).values():
        _without_types_for_switches(subcommand)
    return command


def main() -> None:
    tune_process()
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    display.show_log()
    try:
        with exiting_on_signals():
            _without_types_for_switches(typer.main.get_command(app))()
    except DocdecoderError as error:
        display.say(str(error))
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        display.say("out of memory; try shorter documents or fewer --threads")
        sys.exit(1)
    except BrokenPipeError:
        os._exit(_PIPE_CLOSED)
    except SystemExit as end:
        if end.code in _STOPPED:
            # Outputs are cleaned up by now. A normal exit would wait for the models' threads.
            display.say(_STOPPED[int(end.code)])
            os._exit(int(end.code))
        if isinstance(end.__context__, BrokenPipeError):  # Typer and Rich turn it into status 1
            os._exit(_PIPE_CLOSED)
        raise
