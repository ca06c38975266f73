"""Talk whose speakers and listeners are known, in any corpus's terms."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from docdecoder.analysis.coref.reader import Reader
from docdecoder.analysis.english.people import Cast
from docdecoder.analysis.english.phrases import Text
from docdecoder.analysis.speech.turns import Line
from docdecoder.analysis.syntax import Analyzer, Sentence, WordRef
from docdecoder.core.cache import ResultCache
from docdecoder.core.document import PersonGender, Voice


class Character(NamedTuple):
    name: str
    gender: PersonGender | None
    aliases: frozenset[str] = frozenset()


class Said(NamedTuple):
    start: int  # character offsets into the paragraph
    end: int
    speaker: Character
    listeners: tuple[Character, ...]  # empty if they are not known


class Paragraph(NamedTuple):
    text: str
    said: Sequence[Said] = ()
    label: str | None = None
    voice: Voice = "narrator"


class Analysed(NamedTuple):
    cast: Cast
    said: Mapping[WordRef, Said]


def analyse(excerpt: Sequence[Paragraph], analyzer: Analyzer, cache: ResultCache) -> Analysed:
    sentences: list[Sentence] = []
    lines: list[Line] = []
    said: dict[WordRef, Said] = {}
    split = analyzer.split([one.text for one in excerpt])
    for segment, (paragraph, own) in enumerate(zip(excerpt, split, strict=True)):
        end = 0
        for sentence in own:
            start = paragraph.text.index(sentence.text, end)
            end = start + len(sentence.text)
            said |= {
                WordRef(len(sentences), index): one
                for one in paragraph.said
                for index, word in enumerate(sentence.words)
                if one.start <= start + word.start < one.end
            }
            sentences.append(sentence)
            lines.append(Line(segment, paragraph.label, paragraph.voice))
    return Analysed(Cast(Text(sentences), (), lines, None, Reader(cache)), said)


def as_script(excerpt: Sequence[Paragraph], *, labelled: bool) -> list[Paragraph]:
    """Only what is said, with a label or else a dash wherever another speaker begins."""
    parts = [(one.text[said.start : said.end], said) for one in excerpt for said in one.said]
    script = []
    for speaker, run in groupby(parts, lambda part: part[1].speaker):
        texts, said = zip(*run, strict=True)
        text, label = " ".join(texts), speaker.name if labelled else None
        script.append(Paragraph(text, [said[0]._replace(start=0, end=len(text))], label, "new"))
    return script
