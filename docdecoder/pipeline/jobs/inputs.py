"""An input file with its side files, as tasks for the decoder."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import BinaryIO, Self

from docdecoder.analysis.coref.annotations import read_annotations
from docdecoder.core.document import GivenGender
from docdecoder.core.errors import InputError, UsageError
from docdecoder.core.results import DocumentResult
from docdecoder.formats.base import FormatOptions, SourceFile
from docdecoder.formats.mending import with_draft
from docdecoder.formats.side.decisions import Decisions
from docdecoder.formats.side.genders import EVERY_DOCUMENT, read_genders
from docdecoder.formats.side.headings import language_named
from docdecoder.formats.sources import open_source
from docdecoder.languages.inflection.wordlist import word_list
from docdecoder.languages.registry import LANGUAGES
from docdecoder.pipeline.jobs.folders import JobFile
from docdecoder.pipeline.pairing import PairedSource, naming_first_gap
from docdecoder.pipeline.tasks import (
    BATCH_SEGMENTS,
    Task,
    attach_annotations,
    attach_nbest,
    make_tasks,
)

_SAMPLE_CHARACTERS = 2000
_FEWEST_WORDS_TO_TELL = 8
_KNOWN_SHARE = 0.6  # of words that the right language's dictionary knows


@dataclass(frozen=True)
class SideFiles:
    """What the user gives beside the text."""

    nbest: Path | None = None
    draft: Path | None = None
    genders: Sequence[GivenGender] = ()
    genders_table: Path | None = None
    annotations: Path | None = None
    decisions: Decisions = field(default_factory=Decisions)

    @property
    def files(self) -> list[Path | None]:
        decisions = Path(self.decisions.path) if self.decisions.path else None
        return [self.nbest, self.draft, self.genders_table, self.annotations, decisions]

    @property
    def give_hypotheses(self) -> bool:
        return self.nbest is not None or self.draft is not None


def given_gender(setting: str) -> GivenGender:
    """Read NAME=GENDER."""
    name, equals, gender = setting.rpartition("=")
    if not equals or not name.strip():
        raise UsageError(f"--gender takes NAME=female, NAME=male or NAME=neutral, not '{setting}'")
    return GivenGender.checked(name, gender)


class Input:
    """Its tasks can be read more than once. They are checked whole before any is decoded."""

    def __init__(
        self,
        source: SourceFile,
        side: SideFiles,
        draft: SourceFile | None = None,
        options: FormatOptions = SourceFile.options,
        name: str = "",
    ) -> None:
        """`draft` is one that is already open. Verdicts belong to the file with this `name`."""
        self.source = source
        self.side = side
        self.label = f"{source.path}: " if name else ""  # comes before each warning
        self._name = PurePath(name).name.removesuffix(".gz")
        draft = open_source(side.draft, source.format) if side.draft else draft
        if options.track_changes and (draft is None or draft.format != "docx"):
            raise UsageError("--track-changes needs a Word document as the --draft")
        # A list or a parse counts only the segments of the running text.
        is_counted = bool(draft or side.nbest or side.annotations)
        source.options = replace(options, attributes=options.attributes and not is_counted)
        self.output = draft or source
        self.output.options = source.options
        self._base = with_draft(source, draft)  # the file whose text the output keeps
        self._paired: PairedSource | None = None
        self._genders = read_genders(side.genders_table) if side.genders_table else {}
        self._common_genders = (*side.genders, *self._genders.pop(EVERY_DOCUMENT, ()))
        self._annotations = read_annotations(side.annotations) if side.annotations else None
        self._piped: list[Task] | None = None
        self.documents = self.segments = self.drafted = self.characters = 0
        self.needs_translating = False  # there are gaps, and neither a draft nor a list is given
        self._sample = self._draft_sample = ""  # of their beginnings
        with naming_first_gap(source, draft):
            if side.nbest and not side.nbest.is_file():  # a pipe can be read only once
                self._piped = list(self.tasks())
            self._check(is_seeded=bool(draft or side.nbest))

    @classmethod
    def open(
        cls,
        path: Path,
        format: str | None,
        side: SideFiles,
        options: FormatOptions = SourceFile.options,
    ) -> Self:
        name = path.name if str(path) != "-" and path.is_file() else ""  # a pipe has none
        return cls(open_source(path, format), side, options=options, name=name)

    @property
    def is_long(self) -> bool:
        """Whether it may take several batches. No document is divided among them."""
        return self.documents > 1 and self.segments > BATCH_SEGMENTS

    def tasks(self) -> Iterator[Task]:
        if self._piped is not None:
            return iter(self._piped)
        documents = (self._paired or self._base).documents()
        side = self.side
        tasks = make_tasks(
            documents, self._common_genders, self._genders, aligned=self._base.needs_links
        )
        if self._annotations is not None:
            tasks = attach_annotations(tasks, self._annotations, str(side.annotations))
        accepts, typed = side.decisions.accepts, side.decisions.typed
        tasks = (replace(one, decisions=accepts, typed=typed, name=self._name) for one in tasks)
        return attach_nbest(tasks, side.nbest) if side.nbest else tasks

    def write(self, results: Iterable[DocumentResult], out: BinaryIO, language: str) -> None:
        """A document that failed keeps its draft."""
        has_draft = self.output is not self.source
        (self._paired or self._base).write(
            (() if one.error and has_draft else one.segments for one in results), out, language
        )

    def check_languages(self, target: str, *, is_english: bool) -> Iterator[str]:
        """Refuse a file that declares other languages than the job's. Gives the warnings."""
        for _, declared, line in self.output.declared_languages():
            if _names_another(declared, target):
                cause = f"its target language is '{declared}', not '{target}'"
                raise InputError(self.output.path, line, cause)
        if not is_english:
            return
        looks_english = _is_in(self._sample, "en")
        for declared, _, line in self.source.declared_languages():
            if _names_another(declared, "en"):
                cause = f"its source language is '{declared}', not English"
                if not looks_english:
                    raise InputError(self.source.path, line, cause)
                yield f"{self.source.path}:{line}: {cause}; going on, as its text is English"
        if looks_english is False:
            yield f"{self.source.path} does not look like English; going on all the same"

    def pair_drafts(self, language: str) -> list[str]:
        """Pair a draft that is out of step anew, or refuse it. Gives the warnings."""
        if not self.drafted or language not in LANGUAGES:  # a system may have any target language
            return []
        if _is_in(self._draft_sample, language) is False:
            return [f"{self.output.path} does not look like a translation into '{language}'"]
        self._paired = paired = PairedSource(self._base, self.output, language)
        if self._piped is not None:
            pairs = zip(self._piped, paired.documents(), strict=True)
            self._piped = [replace(task, document=document) for task, document in pairs]
        return paired.warnings

    def _check(self, *, is_seeded: bool) -> None:
        unmatched = set(self._genders)
        for task in self.tasks():
            self.documents += 1
            unmatched.discard(task.document.id)
            for segment in task.document.segments:
                self.segments += 1
                self.drafted += bool(segment.draft)
                self.characters += len(segment.text)
                self.needs_translating |= not (is_seeded or segment.draft or segment.locked)
                self._sample = _extend_sample(self._sample, segment.text)
                if not segment.locked:
                    self._draft_sample = _extend_sample(self._draft_sample, segment.draft)
        if unmatched and self.side.genders_table:
            cause = f"{self.source.path} has no document '{min(unmatched)}'"
            raise InputError(self.side.genders_table, None, cause)


def open_inputs(
    files: Sequence[JobFile],
    format: str | None,
    side: SideFiles,
    options: FormatOptions = SourceFile.options,
) -> list[Input]:
    """Each file has its own draft, and they share the other side files."""
    if len(files) > 1:
        if side.nbest or side.annotations:
            raise UsageError("--nbest and --annotations belong to one input file")
        table = read_genders(side.genders_table) if side.genders_table else {}
        if any(key or one.segment is not None for key, rows in table.items() for one in rows):
            raise UsageError("a --genders table with documents or segments belongs to one file")
    return [
        Input.open(one.source, format, replace(side, draft=one.draft), options) for one in files
    ]


def _extend_sample(sample: str, text: str | None) -> str:
    is_wanted = text and len(sample) < _SAMPLE_CHARACTERS
    return f"{sample} {text}"[:_SAMPLE_CHARACTERS] if is_wanted else sample


def _names_another(declared: str, language: str) -> bool:
    """Files say "de", "de_AT", "de-Latn-CH", "ger" or "German", and "x-default" says nothing."""
    code = re.split(r"[-_@. ]", declared.lower())[0]
    return code not in ("", "x", "und", language) and language_named(code) != language


def _is_in(sample: str, language: str) -> bool | None:
    """None if it is too short to tell."""
    words = [word for word in sample.split() if word.isalpha() and not word.istitle()]
    if len(words) < _FEWEST_WORDS_TO_TELL:
        return None
    return sum(map(word_list(language).knows, words)) >= _KNOWN_SHARE * len(words)
