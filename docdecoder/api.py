"""The Python interface."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike

from docdecoder.decoding.decoder import Decoder
from docdecoder.decoding.options import DecoderOptions
from docdecoder.decoding.tasks import make_tasks
from docdecoder.discourse.entities import GivenGender
from docdecoder.document import PersonGender
from docdecoder.formats.mending import with_draft
from docdecoder.formats.sources import source_from_text


@dataclass(frozen=True)
class Change:
    """A sentence that the document search changed."""

    source: str
    seed: str
    result: str
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class Translation:
    text: str  # in the input's format
    changes: tuple[Change, ...]
    warnings: tuple[str, ...]  # such as glossary entries that could not be applied


class Translator:
    """Translates English documents. The arguments are `docdecoder translate`'s flags.

    Models are loaded on first use and kept, so make one translator for many documents.
    It is not safe to share between threads. Bad input raises `DocdecoderError`.
    """

    def __init__(
        self,
        to: str | None = None,
        *,
        model: str | PathLike[str] | None = None,
        system: str | PathLike[str] | None = None,
        device: str = "cpu",
        glossary: str | PathLike[str] | None = None,
        lm: str | PathLike[str] | None = None,
        profile: str | PathLike[str] = "default",
        weights: Mapping[str, float] | None = None,
        steps: int | None = None,
        seed: int = 1,
        threads: int | None = None,
        cache: bool = True,
    ) -> None:
        self._options = DecoderOptions(
            to=to,
            model=model,
            system=system,
            device=device,
            glossary=glossary,
            lm=lm,
            profile=profile,
            weights=dict(weights or {}),
            steps=steps,
            seed=seed,
            threads=threads,
            cache=cache,
        )
        self._decoders = {False: Decoder(self._options)}  # by whether a draft stands in for a model

    def translate(
        self,
        text: str,
        *,
        format: str = "text",
        draft: str | None = None,
        genders: Mapping[str, PersonGender] | None = None,
    ) -> Translation:
        """Translate a file's content, or mend a `draft` translation of it."""
        given = draft is not None and self._options.model is None
        if given not in self._decoders:
            self._decoders[given] = Decoder(self._options, given=given)
        decoder = self._decoders[given]
        own = source_from_text(text, format)
        source = with_draft(own, None if draft is None else source_from_text(draft, own.format))
        documents = source.documents()
        people = [GivenGender.checked(name, value) for name, value in (genders or {}).items()]
        results = list(decoder.translate(make_tasks(documents, people, aligned=source.needs_links)))
        out = io.BytesIO()
        source.write((result.segments for result in results), out, decoder.setup.language)
        changes = (
            Change(one.source, one.seed, one.result, tuple(reason.text for reason in one.reasons))
            for result in results
            for one in result.changes
        )
        warnings = (warning for result in results for warning in result.warnings)
        return Translation(out.getvalue().decode(), tuple(changes), tuple(warnings))
