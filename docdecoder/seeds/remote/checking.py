"""Whether a remote engine's texts translate their segments, one for one."""

import re
from collections.abc import Sequence

from docdecoder.analysis.alignment.coverage import measure_coverage
from docdecoder.languages.registry import load_aligner
from docdecoder.seeds.guards import Guards, has_likely_length
from docdecoder.seeds.remote.requests import UnusableReply
from docdecoder.seeds.source import Source
from docdecoder.seeds.units import UNTRANSLATED, Fault, Hypothesis

_ABOUT_TRANSLATING = re.compile(r"(?i)translat|tradu[ci]|übersetz")
_MAY_SPEAK_OF_IT = re.compile(
    r"(?i)translat|interpret|render|version|reflect|result|mean|lead|led\b"
)
_REMARK = re.compile(r"(?i)\A\W*(?:here|sure|certainly|of course|sorry|as an ai)\b|\bnote ?:")
_UNWRITABLE = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff]")
_QUOTED = re.compile(r'["“„«]\s*([^"“”„«»]+?)\s*["”“»]')
_SENTENCE_BREAK = re.compile(r"[.!?] [A-ZÀ-Þ¿¡]")
_LONGEST_TITLE = 3  # words, which an engine may rightly leave in English
_RIVAL_FITS_BETTER, _HARDLY_RELATED = 5.0, 5.0  # nats of coverage


def check_reply(
    sources: Sequence[Source],
    texts: Sequence[str],
    neighbours: Sequence[Source],
    language: str,
) -> list[Hypothesis]:
    """Unusable if any text is merged, shifted, empty or chatty, as the others are in doubt then.

    `neighbours` holds the sources and the sentences to either side of them.
    """
    if len(texts) != len(sources):
        raise UnusableReply("its reply has too many texts or too few")
    return [
        _check(source, _tidy(source, text, language), neighbours, language)
        for source, text in zip(sources, texts, strict=True)
    ]


def _tidy(source: Source, text: str, language: str) -> str:
    text = re.sub(r"[^\S\u00a0\u202f]+", " ", _UNWRITABLE.sub("", text)).strip()
    if (quoted := _QUOTED.fullmatch(text)) and source.text[0].isalnum():
        text = quoted[1]
    return source.typeset(text, language)


def _check(source: Source, text: str, neighbours: Sequence[Source], language: str) -> Hypothesis:
    guards = Guards(source, text, language)
    if not any(map(str.isalnum, text)):
        raise UnusableReply("its reply is empty")
    if _is_chatty(source.text, text):
        raise UnusableReply("its reply has remarks of its own")
    if _is_english(source, guards):
        raise UnusableReply("its reply is in English")
    faults = list(guards.faults)
    if lost := [*source.lost_verbatim(text), *source.lost_numbers(text, language)]:
        faults.append(Fault("omission", source.span, f"the translation lacks {', '.join(lost)}"))
    others = [other.text for other in neighbours if other.text != source.text]
    rivals = others if guards.is_doubtful else []
    if len(_SENTENCE_BREAK.findall(text)) > len(_SENTENCE_BREAK.findall(source.text)):
        rivals = [*rivals, *(f"{source.text} {other}" for other in others)]
    bar = min(guards.coverage.mismatch - _RIVAL_FITS_BETTER, 0)
    aligner = load_aligner(language)
    is_shifted = any(measure_coverage(aligner, one, text).mismatch < bar for one in rivals)
    is_unrelated = any(fault.kind == "unrelated" for fault in faults)
    if is_shifted or is_unrelated or not has_likely_length(source.text, text):
        raise UnusableReply("its reply does not translate the text")
    if guards.is_doubtful and guards.coverage.mismatch > _HARDLY_RELATED and not faults:
        faults.append(Fault("unrelated", source.span, "the translation seems far from this"))
    whole = " ".join([text, *source.lost_verbatim(text)])
    return Hypothesis(whole, faults=tuple(faults))


def _is_english(source: Source, guards: Guards) -> bool:
    """Whether the reply is a refusal, or repeats most of the sentence."""
    if not any(fault.kind == UNTRANSLATED for fault in guards.faults):
        return False
    english, written = (re.findall(r"\w+", text) for text in (source.text, guards.text))
    if english == written:
        return len(english) > _LONGEST_TITLE or source.text.endswith((".", "?", "!"))
    start, end = guards.faults[0].span
    return 2 * (end - start) > len(source.text)


def _is_chatty(english: str, text: str) -> bool:
    is_introduced = ":" in text and ":" not in english and not _MAY_SPEAK_OF_IT.search(english)
    return bool(
        (is_introduced and _ABOUT_TRANSLATING.search(text))
        or (_REMARK.search(text) and not _REMARK.search(english) and "note" not in english.lower())
    )
