"""Who speaks, and to whom: quotations and greetings."""

from collections.abc import Iterator, Sequence

from docdecoder.analysis.english.grammar import subject_of
from docdecoder.analysis.english.lexicon import word_list
from docdecoder.analysis.english.phrases import Phrase, Text
from docdecoder.analysis.syntax import WordRef


def quoted_speakers(text: Text, segments: Sequence[int]) -> dict[WordRef, Phrase | None]:
    """For each word inside quotation marks, the one who is quoted, if the text says so."""
    quotations = list(_quotations(text, segments))
    quoted = {ref for quotation in quotations for ref in quotation}
    speakers: dict[WordRef, Phrase | None] = {}
    previous_segment, previous = None, None
    for quotation in quotations:
        first, last = quotation[0].sentence, quotation[-1].sentence
        speaker = _speaker(text, first, quoted) or _speaker(text, last, quoted)
        # Within a paragraph, a quotation that names nobody goes on from the one before.
        if not speaker and segments[first] == previous_segment:
            speaker = previous
        previous_segment, previous = segments[first], speaker
        speakers.update(dict.fromkeys(quotation, speaker))
    return speakers


def addressees(text: Text) -> Iterator[Phrase | None]:
    """For each sentence, the one whom the latest "Dear ..." before it greets."""
    addressee = None
    for nodes, phrases in zip(text.trees, text.phrases, strict=True):
        forms = [node.form.lower() for node in nodes]
        if forms[:1] == ["dear"]:
            end = next((at for at, form in enumerate(forms) if form in ",:!"), len(forms))
            greeted = [phrase for phrase in phrases if phrase.ref.word < end]
            is_one = len(greeted) == 1 and not {"and", "or", "/", "&"} & set(forms[:end])
            addressee = greeted[0] if is_one and not greeted[0].plural else None
        yield addressee


def _quotations(text: Text, segments: Sequence[int]) -> Iterator[list[WordRef]]:
    """The words of each, marks included. The end of a segment closes one that is still open."""
    words: list[WordRef] = []
    for number, sentence in enumerate(text.sentences):
        if words and segments[number] != segments[number - 1]:
            yield words
            words = []
        for index, word in enumerate(sentence.words):
            starts_word = not sentence.text[max(word.start - 1, 0) : word.start].strip("( ")
            if words or word.form == "“" or (word.form == '"' and starts_word):
                words.append(WordRef(number, index))
            if len(words) > 1 and word.form in ('"', "”"):
                yield words
                words = []
    if words:
        yield words


def _speaker(text: Text, sentence: int, quoted: set[WordRef]) -> Phrase | None:
    for node in text.trees[sentence]:
        if node.lemma in word_list("speech_verbs") and WordRef(sentence, node.index) not in quoted:
            # After "said", parsers often take the speaker for an object.
            subject = subject_of(node) or next(iter(node.children("obj")), None)
            if (phrase := text.phrase_of(subject)) and phrase.ref not in quoted:
                return phrase
    return None
