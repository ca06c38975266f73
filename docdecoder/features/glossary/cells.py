"""A glossary's entry without the articles and capitals that a list of words may have."""

import regex

from docdecoder.analysis.syntax import Word
from docdecoder.core.document import GlossaryEntry
from docdecoder.languages.base import Language
from docdecoder.languages.inflection.wordlist import word_list

_ENGLISH_ARTICLE = regex.compile(r"(?i)(the|an?) (\S+)")


def english_term(entry: GlossaryEntry, language: Language) -> str:
    """ "The Hague" and "a lot" keep their articles."""
    article = _ENGLISH_ARTICLE.match(entry.source)
    if not article or (article[2].istitle() and article[2].lower() not in word_list("en")):
        return entry.source
    is_listed_so = article[1].lower() == "the" or _without_article(entry.target, language)
    return entry.source[article.start(2) :] if is_listed_so else entry.source


def fit_entry(entry: GlossaryEntry, head: Word, language: Language) -> GlossaryEntry:
    """The entry as it reads at a place where its English has this head. "Le Havre" stays whole."""
    if head.upos == "PROPN":
        bare = entry.target[0].islower() and _without_article(entry.target, language)
        return entry._replace(target=bare or entry.target)
    target = entry.target
    if head.upos == "NOUN":
        target = _without_article(target, language) or target
    has_own_capital = head.start > 0 and head.form[0].isupper()
    if entry.source[0].isupper() and not has_own_capital and not head.form.isupper():
        *others, last = target.split(" ")
        is_noun = language.capitalizes_nouns and head.upos == "NOUN"
        others = [_as_in_text(word, entry, language, is_noun=False) for word in others]
        target = " ".join([*others, _as_in_text(last, entry, language, is_noun=is_noun)])
    return entry._replace(target=target)


def _without_article(term: str, language: Language) -> str | None:
    found = regex.fullmatch(rf"(?i)(?:{language.articles})(?: |(?<=['’]))(.+)", term)
    found = found or regex.fullmatch(rf"(?i)(.+), (?:{language.articles})", term)
    return found[1] if found else None


def _as_in_text(word: str, entry: GlossaryEntry, language: Language, *, is_noun: bool) -> str:
    """Names, which the word list lacks, and acronyms keep their capitals."""
    known = word_list(language.code)
    if not word.istitle() and not (word.isupper() and entry.source.isupper()):
        return word
    if is_noun or (language.capitalizes_nouns and word.lower() not in known):
        return word.capitalize()
    return word.lower() if all(part in known for part in word.lower().split("-")) else word
