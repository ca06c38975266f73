"""Where French words begin and end: "est-elle" and "l'ami" are two each."""

import re
from dataclasses import replace

from docdecoder.analysis.syntax import ROOT, Sentence, Word
from docdecoder.languages.fr.neutral import DOT
from docdecoder.languages.inflection.view import View, normalize

# Pronouns that hang on their verb are words of their own.
_CLITIC = re.compile(r"(t|t-.*|ils?|elles?|on|je|tu|[nv]ous|ce|les?|la|lui|leur|[mt]oi|en|y)")
_INVERTED = re.compile(r"(?<=\w)(?<!-t)(-t)?-(ils?|elles?|je|tu|les?|la)$")
_ELIDED = re.compile(r"(?i)([cdjlmnst]|qu)['’](?=\w\w)")


class FrenchView(View):
    def __init__(self, sentence: Sentence) -> None:
        super().__init__(sentence)
        for index in self.find((f"du{DOT}de", f"au{DOT}à"), 0, len(self) - 1):
            if self.forms[index + 1] == "la":  # read as if it were not contracted
                self.forms[index : index + 2] = self.forms[index][3:], f"le{DOT}la"

    def _split(self, words: tuple[Word, ...]) -> tuple[list[Word], list[int]]:
        pieces: list[Word] = []
        mains, lasts = [], []
        for word in words:
            main = len(pieces)
            if match := _INVERTED.search(word.form):
                cut = word.start + match.start()
                pieces.append(
                    replace(word, form=word.form[: match.start()], end=cut, upos="VERB", feats={})
                )
                pieces.append(Word(match[0], cut, word.end, upos="PRON"))
            elif match := _ELIDED.match(word.form):
                cut, main = word.start + match.end(), main + 1
                pieces.append(Word(match[0], word.start, cut))
                pieces.append(replace(word, form=word.form[match.end() :], start=cut))
            else:
                pieces.append(word)
            mains.append(main)
            lasts.append(len(pieces) - 1)
        if len(pieces) > len(words):
            pieces = [
                piece if piece.head == ROOT else replace(piece, head=mains[piece.head])
                for piece in pieces
            ]
        return pieces, lasts

    def _continues(self, words: list[Word], index: int) -> bool:
        before, form = normalize(words[index - 1].form), normalize(words[index].form)
        if form == "'":
            return before.endswith("qu") or (len(before) == 1 and before.isalpha())
        if before in ("-t", "quelqu'") or (before == "t" and form[0] == "-"):
            return True
        whole = self._with_next(words, index)
        is_clitic = whole[0] == "-" and _CLITIC.fullmatch(whole[1:])
        return super()._continues(words, index) and not is_clitic
