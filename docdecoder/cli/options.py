"""The flags that every command which decodes has in common."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from docdecoder.core.errors import UsageError
from docdecoder.core.formality import Formality
from docdecoder.core.project import Project
from docdecoder.languages.quotations import QUOTE_STYLES
from docdecoder.languages.registry import LANGUAGES
from docdecoder.pipeline.options import DecoderOptions

SEED, TEXT, STEER, SCORE, SEARCH = "Seed", "Text", "Steer", "Score", "Search"


def flag(panel: str, metavar: str | None, help: str, *names: str) -> Any:
    return typer.Option(
        *names, help=help, metavar=metavar, rich_help_panel=panel, show_default=False
    )


Format = Annotated[
    str | None,
    flag(
        TEXT,
        "NAME",
        "text, lines, jsonl, docx, epub, srt, vtt, ass, markdown, html, xliff, po, nist, sgml"
        " or wmt. By default the extension decides.",
        "--format",
    ),
]
Nbest = Annotated[
    Path | None, flag(SEED, "FILE", "A Moses, Marian, fairseq or three-column n-best list.")
]
Draft = Annotated[
    Path | None,
    flag(
        SEED,
        "FILE|DIR",
        "An existing translation in the input's format, or a folder, paired by name.",
    ),
]
Gender = Annotated[
    list[str] | None,
    flag(
        STEER, "NAME=GENDER", "female, male or neutral. I and you are names too. Can be repeated."
    ),
]
Genders = Annotated[
    Path | None, flag(STEER, "FILE", "A table of document, optional segment, name and gender.")
]
Annotations = Annotated[
    Path | None,
    flag(TEXT, "FILE", "The input's parse or coreference: CoNLL-U, or CoreNLP's XML or JSON."),
]
ProfileNames = Annotated[
    list[str] | None,
    flag(
        SCORE,
        "NAME|FILE",
        "Weights and settings; 'docdecoder features' lists the shipped ones."
        " Of two, the second runs on the first one's tuned --system weights.",
    ),
]
Ray = Annotated[
    str | None, flag(SEARCH, "ADDRESS", "Spread the work over a Ray cluster; 'local' starts one.")
]
Threads = Annotated[int | None, flag(SEARCH, "N", "By default one for each processor, up to 8.")]
NoCache = Annotated[bool, flag(SEARCH, None, "Neither read nor store model results.", "--no-cache")]


def _decoder_options(
    to: Annotated[
        str | None, typer.Option(metavar="fr|de|es", help="The language to translate into.")
    ] = None,
    model: Annotated[
        str | None,
        flag(SEED, "NAME|DIR", "A Marian, T5, NLLB or M2M-100 model. The default is OPUS-MT."),
    ] = None,
    system: Annotated[Path | None, flag(SEED, "DIR|moses.ini", "A phrase-based system.")] = None,
    engine: Annotated[
        str | None,
        flag(SEED, "openai|deepl", "Send the text to a server, with a key from the environment."),
    ] = None,
    engine_url: Annotated[
        str | None, flag(SEED, "URL", "Its address, such as http://localhost:8080/v1.")
    ] = None,
    engine_model: Annotated[
        str | None, flag(SEED, "NAME", "Its model, unless it has only one.")
    ] = None,
    engine_concurrency: Annotated[
        int | None, flag(SEED, "N", "The most requests that it gets at once. The default is 4.")
    ] = None,
    engine_timeout: Annotated[
        float | None, flag(SEED, "SECONDS", "The first wait for a reply. The default is 120.")
    ] = None,
    device: Annotated[
        str, flag(SEED, "cpu|cuda", "Where the NMT model runs. The default is cpu.")
    ] = "cpu",
    analyzer: Annotated[
        str, flag(TEXT, "spacy|stanza", "The parser. The default is spacy.")
    ] = "spacy",
    resolver: Annotated[
        str | None,
        flag(
            TEXT,
            "own|small|large|stanza|annotations",
            "The coreference. By default, that of --annotations or --analyzer.",
        ),
    ] = None,
    tokenized: Annotated[
        bool, flag(TEXT, None, "Input and output are tokenised.", "--tokenized")
    ] = False,
    segmentation: Annotated[
        bool, flag(TEXT, None, "Write Moses's |i-j| after each phrase.", "--segmentation")
    ] = False,
    project: Annotated[
        Path | None,
        flag(STEER, "FILE", "The people, address and terms of a whole work. Flags override it."),
    ] = None,
    glossary: Annotated[Path | None, flag(STEER, "FILE", "Terms to obey: CSV, TSV or TBX.")] = None,
    formality: Annotated[
        list[str] | None,
        flag(
            STEER,
            "MANNER",
            "formal, informal, auto (the default: mend drift) or keep."
            " 'SPEAKER>LISTENER=informal' sets one pair. Can be repeated.",
        ),
    ] = None,
    neutral_style: Annotated[
        str | None,
        flag(
            STEER,
            "STYLE",
            "For --gender NAME=neutral. German: star (the default) or colon."
            " French: dot, with iel. Spanish: e, with elle.",
        ),
    ] = None,
    quotes: Annotated[
        str,
        flag(
            STEER,
            "auto|keep|STYLE",
            "Quotation marks: auto (the default) follows the draft or the language, and keep leaves"
            f" a draft's alone. The styles are {', '.join(QUOTE_STYLES)}.",
        ),
    ] = "auto",
    lm: Annotated[
        Path | None, flag(STEER, "FILE", "An n-gram model: ARPA or a KenLM binary.")
    ] = None,
    profile: ProfileNames = None,
    weight: Annotated[
        list[str] | None, flag(SCORE, "FEATURE=VALUE", "Override one weight. Can be repeated.")
    ] = None,
    confidence: Annotated[
        float | None,
        flag(
            SCORE,
            "P",
            "The least probability at which a change is made; 0 makes the suggestions too.",
        ),
    ] = None,
    judge: Annotated[
        str | None,
        flag(
            SCORE,
            "NAME|DIR|none",
            "The masked language model that judges changes. The default is XLM-RoBERTa.",
        ),
    ] = None,
    steps: Annotated[
        int | None, flag(SEARCH, "N", "Steps per document; 0 writes the seed.")
    ] = None,
    start: Annotated[
        str, flag(SEARCH, "seed|random", "The first state. The default is seed.")
    ] = "seed",
    seed: Annotated[int, flag(SEARCH, "N", "The random seed. The default is 1.")] = 1,
    threads: Threads = None,
    no_cache: NoCache = False,
) -> DecoderOptions:
    flags = dict(locals())  # the others have the options' own names
    del flags["weight"], flags["no_cache"]
    flags["profile"] = tuple(profile or ["default"])
    flags["formality"] = Formality.parse(formality or ())
    flags["project"] = _read_project(project)
    flags["to"] = to or flags["project"].language
    return DecoderOptions(**flags, weights=dict(map(_weight, weight or ())), cache=not no_cache)


def _read_project(path: Path | None) -> Project:
    from docdecoder.pipeline.project.reading import read_project

    return read_project(path) if path else Project()


def _weight(setting: str) -> tuple[str, float]:
    name, _, value = setting.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        raise UsageError(f"--weight takes FEATURE=NUMBER, not '{setting}'") from None


def with_decoder_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the decoder's flags. It gets them as one argument, `options`."""
    return _with_flags(command, _decoder_options)


def with_options_for_each_language(command: Callable[..., None]) -> Callable[..., None]:
    """Likewise, but --to may list languages, and `options` is a list."""

    def each(to: str | None, **flags: Any) -> list[DecoderOptions]:
        languages = to.split(",") if to else [None] if flags["system"] else list(LANGUAGES)
        options = [_decoder_options(to=one and one.strip(), **flags) for one in languages]
        if not any(one.project.language == one.to for one in options):
            return options
        # A project serves its own language alone.
        return [
            one if one.project.language == one.to else replace(one, project=Project())
            for one in options
        ]

    return _with_flags(command, each)


def _with_flags(command: Callable[..., None], read: Callable[..., object]) -> Callable[..., None]:
    shared = inspect.signature(_decoder_options).parameters
    own = inspect.signature(command).parameters

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        options = read(**{name: arguments.pop(name) for name in shared})
        command(options=options, **arguments)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for parameter in (*shared.values(), *own.values())
        if parameter.name != "options"
    ]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
