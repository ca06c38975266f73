"""Texts in which a word before /f, /m or /n has that gender, and one before /- has none."""

import re

from docdecoder.analysis.coref.resolvers import Discourse, OwnResolver
from docdecoder.analysis.speech.turns import Line
from docdecoder.analysis.syntax import WordRef
from docdecoder.core.project import Project

MARK = re.compile(r"/([fmn-])")


def check(parse, marked, given=(), lines=None, find=None):
    """Each line of the text is a segment, unless `lines` has an entry for each sentence."""
    segments = [parse(one) for one in MARK.sub("", marked).split("\n")]
    sentences = [sentence for own in segments for sentence in own]
    lines = lines or [Line(at) for at, own in enumerate(segments) for _ in own]
    known = Project().with_genders(given).people
    people = find(sentences) if find else OwnResolver(Discourse(sentences, known, lines)).people()
    found = {one.word: who.gender[0] for who in people for one in who.mentions if who.gender}
    wanted, rebuilt = "".join(marked.split()), ""
    for number, sentence in enumerate(sentences):
        for index, word in enumerate(sentence.words):
            rebuilt += word.form
            if MARK.match(wanted, len(rebuilt)):
                rebuilt += "/" + found.get(WordRef(number, index), "-")
    assert rebuilt == wanted
