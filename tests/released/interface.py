"""What programs can rely on. Run it with a release on the path to record that release's."""

import dataclasses
import inspect
import json

import typer

import docdecoder
from docdecoder.cli.main import app


def flags(command, name="docdecoder"):
    found = {name: [flag for parameter in command.params for flag in parameter.opts]}
    for own, subcommand in getattr(command, "commands", {}).items():
        found |= flags(subcommand, f"{name} {own}")
    return found


def parameters():
    callables = {name: getattr(docdecoder, name) for name in docdecoder.__all__}
    callables["Translator.translate"] = docdecoder.Translator.translate
    return {
        name: [f"{one.name} {one.kind.name}" for one in inspect.signature(own).parameters.values()]
        for name, own in callables.items()
        if dataclasses.is_dataclass(own) or name.startswith("Translator")
    }


def interface():
    commands = flags(typer.main.get_command(app))
    return {"names": docdecoder.__all__, "flags": commands, "parameters": parameters()}


if __name__ == "__main__":
    print(json.dumps(interface(), indent=1))  # noqa: T201
