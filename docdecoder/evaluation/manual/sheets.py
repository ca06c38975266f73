"""The sheet that people fill in for a manual evaluation, and the key that is kept from them."""

import json
import logging
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from docdecoder.core.document import Document
from docdecoder.core.errors import InputError, UsageError, describe_unknown
from docdecoder.core.files import atomic_output, read_text
from docdecoder.evaluation.manual.scores import BAD, Judgement, answer_classes, judged_class
from docdecoder.evaluation.scores.bitext import LinkedPair, analyse, link_translations
from docdecoder.evaluation.scores.pronouns import SOURCE_PRONOUNS
from docdecoder.evaluation.suites.base import Translations
from docdecoder.formats.side.tables import heading_key, read_table, write_csv
from docdecoder.languages.pronouns import OTHER
from docdecoder.languages.registry import network_languages

GAP = "____"

_KEY_VERSION = 1
_CONTEXT_SEGMENTS = 5
_HEADINGS = ("id", "source context", "source", "translation context", "translation")
_MENTIONS_PRONOUN = re.compile(rf"\b({'|'.join(SOURCE_PRONOUNS)})\b", re.IGNORECASE)

_log = logging.getLogger(__name__)


class SheetRow(NamedTuple):
    id: str  # the numbers of the document, the segment and the word, from 1
    source_context: str
    source: str
    translation_context: str
    translation: str
    written: str  # the class of the hidden pronoun


def sample_questions(
    documents: Sequence[Document], translations: Translations, language: str, size: int, seed: int
) -> list[SheetRow]:
    """Draw subject pronouns. The draw depends on the source alone, so systems can be compared."""
    if language not in network_languages():
        raise UsageError(describe_unknown("language", language, network_languages()))
    sources = [[segment.text for segment in document.segments] for document in documents]
    places = [
        (document, segment)
        for document, texts in enumerate(sources)
        for segment, text in enumerate(texts)
        if _MENTIONS_PRONOUN.search(text)
    ]
    sentences = dict(zip(places, analyse([sources[d][s] for d, s in places], "en"), strict=True))
    subjects = [
        (*place, index)
        for place, sentence in sentences.items()
        for index, word in enumerate(sentence.words)
        if word.form.lower() in SOURCE_PRONOUNS and word.deprel.startswith(("nsubj", "expl"))
    ]
    if not subjects:
        raise UsageError("the source has no it or they as a subject")
    drawn = sorted(random.Random(seed).sample(subjects, min(size, len(subjects))))
    pairs = link_translations(
        [sentences[d, s] for d, s, _ in drawn], [translations[d][s] for d, s, _ in drawn], language
    )
    questions = []
    for (document, segment, index), pair in zip(drawn, pairs, strict=True):
        before = slice(max(segment - _CONTEXT_SEGMENTS, 0), segment)
        word, text = pair.source.words[index], pair.source.text
        questions.append(
            SheetRow(
                # With letters, so that no spreadsheet takes it for a date.
                f"d{document + 1}s{segment + 1}w{index + 1}",
                " ".join(sources[document][before]),
                f"{text[: word.start]}[[{word.form}]]{text[word.end :]}",
                " ".join(translations[document][before]),
                *_hide_pronoun(pair, index, language),
            )
        )
    return questions


def key_beside(sheet: Path) -> Path:
    return sheet.with_name(f"{sheet.stem}.key.json")


def write_sheet(path: Path, questions: Sequence[SheetRow], language: str) -> None:
    """Write the sheet and its key. Neither replaces a file, which may hold hours of work."""
    for taken in filter(Path.exists, (path, key_beside(path))):
        raise InputError(taken, None, "exists already; choose another name or delete it")
    choices = f"answer (all that fit: {', '.join(answer_classes(language))}; or {OTHER}; or {BAD})"
    key = {
        "version": _KEY_VERSION,
        "language": language,
        "written": {question.id: question.written for question in questions},
    }
    with atomic_output(path) as sheet, atomic_output(key_beside(path)) as key_file:
        write_csv(sheet, [(*_HEADINGS, choices), *((*q[:-1], "") for q in questions)])
        key_file.write(json.dumps(key, ensure_ascii=False, indent=1).encode())


def read_sheet(path: Path, key_path: Path) -> tuple[list[Judgement], str]:
    """The answered rows, and their language. Rows and columns may have been moved."""
    written, language = _read_key(key_path)
    rows = iter(read_table(path))
    for heading in rows:  # a title may stand above it
        names = [heading_key(cell).partition(" ")[0] for cell in heading.cells]
        if "id" in names and "answer" in names:
            break
    else:
        raise InputError(path, 1, "expected the headings 'id' and 'answer'")
    judgements = {}
    for row in rows:
        name, answer = row.cell(names.index("id")), row.cell(names.index("answer"))
        if not name and not answer:
            continue
        if name not in written:
            raise InputError(path, row.line, f"the id '{name[:40]}' is not in {key_path}")
        if name in judgements:
            raise InputError(path, row.line, f"the id {name} has been answered above")
        try:
            if fitting := _parse_answer(answer, language):
                judgements[name] = Judgement(written[name], fitting)
        except ValueError as error:
            raise InputError(path, row.line, str(error)) from None
    if not judgements:
        raise InputError(path, None, "has no answers yet")
    if missing := len(written) - len(judgements):
        _log.warning("%s: %d of %d pronouns have no answer", path, missing, len(written))
    return list(judgements.values()), language


def _hide_pronoun(pair: LinkedPair, index: int, language: str) -> tuple[str, str]:
    """The translation with a gap, and the class of what stood there."""
    words, text = pair.target.words, pair.target.text
    linked = [words[place] for place in pair.linked_to(index)]
    hidden = next((word for word in linked if judged_class(word.form, language) != OTHER), None)
    if hidden is not None:
        start = hidden.end - len(hidden.form.removeprefix("-t").lstrip("-"))
        end, written = hidden.end, judged_class(hidden.form, language)
    else:
        # A gap all the same, before the translation of the pronoun or of what follows it.
        later = (words[target].start for source, target in pair.links if source >= index)
        start = end = next(later, len(text))
        written = OTHER
    space = " " if text[end : end + 1].isalnum() else ""
    return f"{text[:start]}{GAP}{space}{text[end:]}", written


def _parse_answer(answer: str, language: str) -> frozenset[str]:
    fitting = set()
    for word in re.findall(r"[^\s,;/.]+", answer):
        if word.upper() in (OTHER, BAD):
            fitting.add(word.upper())
        elif (name := judged_class(word, language)) != OTHER:
            fitting.add(name)
        else:
            known = [*answer_classes(language), OTHER, BAD]
            raise ValueError(describe_unknown("answer", word[:40], known))
    if len(fitting) > 1 and fitting & {OTHER, BAD}:
        raise ValueError(f"{OTHER} and {BAD} stand alone")
    return frozenset(fitting)


def _read_key(path: Path) -> tuple[dict[str, str], str]:
    try:
        key = json.loads(read_text(path))
        if key["version"] > _KEY_VERSION:
            raise InputError(path, None, "was written by a newer docdecoder; please upgrade")
        written, language = dict(key["written"]), key["language"]
        if not {*written.values()} <= {*answer_classes(language), OTHER}:
            raise ValueError("unknown class")
    except (KeyError, TypeError, ValueError, RecursionError):
        raise InputError(path, None, "is not the key of a sheet") from None
    return written, language
