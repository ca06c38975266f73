"""Training a phrase-based system, stage by stage (Hardmeier, 2015, section 2)."""

import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

from docdecoder.core.errors import InputError, UsageError
from docdecoder.core.files import atomic_output
from docdecoder.languages.fr.placeholders import PRONOUNS, insert_placeholders
from docdecoder.languages.registry import language_of
from docdecoder.languages.tokens import UNKNOWN_CLASS, bilingual_tokens, escape, unescape
from docdecoder.search.ngram.model import load_ngram_model
from docdecoder.seeds.phrasebased.classes import read_classes
from docdecoder.seeds.phrasebased.layout import SETTINGS_FILE, write_settings
from docdecoder.training.corpus.alignment import align_words, require_aligner
from docdecoder.training.corpus.columns import table_output
from docdecoder.training.corpus.links import AlignedCorpus, read_links, write_links
from docdecoder.training.corpus.preparation import (
    count_lines,
    count_pairs,
    find_corpora,
    iter_tokens,
    tokenize_corpora,
)
from docdecoder.training.corpus.stages import Stages, open_stages
from docdecoder.training.corpus.text import Corpus, read_tokenized
from docdecoder.training.lm.smoothing import Smoothing, estimate
from docdecoder.training.lm.train import write_arpa
from docdecoder.training.system.clusters import cluster_words, write_classes
from docdecoder.training.system.phrase_scoring import score_phrases
from docdecoder.training.system.phrase_tables import write_tables

MAX_NGRAMS = 10_000_000  # in each model

_MODELS = {
    "words": (6, Smoothing.KNESER_NEY),
    "bilingual": (4, Smoothing.WITTEN_BELL),
    "classes": (9, Smoothing.WITTEN_BELL),
}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReadyMade:
    """Files that take the place of stages."""

    alignments: Path | None = None  # for all corpora, one after another
    classes: Path | None = None
    word_model: Path | None = None
    bilingual_model: Path | None = None
    class_model: Path | None = None


def train_system(
    corpora: Sequence[Path],
    languages: tuple[str, str],
    folder: Path,
    *,
    tokenized: bool = False,
    monolingual: Sequence[Path] = (),
    ready: ReadyMade | None = None,
    placeholders: bool = True,
) -> Path:
    """Fill `folder` with a system, going on from any earlier run. Return its settings file.

    `monolingual` is further target text for the word model.
    """
    ready = ready or ReadyMade()
    files = find_corpora(corpora, languages)
    pairs = count_pairs(files)
    if pairs == 0:
        raise InputError(files[0].source, None, "holds no sentences")
    _check_before_starting(ready, pairs, tokenized, monolingual)
    placeholders &= language_of(languages[1]).hides_pronouns_in_tables
    placeholders = placeholders and _suits_placeholders(ready.word_model)
    _log.info("training on %s sentence pairs", f"{pairs:,}")

    with open_stages(folder, result=folder / SETTINGS_FILE) as stages:
        tokens = tokenize_corpora(stages, files, languages, tokenized)
        links = ready.alignments or stages.work_folder / "corpus.links"
        training = _Training(stages, folder, tokens.source, tokens.target, links, placeholders)
        if not ready.alignments:
            training.align()
        phrase_table, reordering_table = training.tables()
        more_text = partial(iter_tokens, monolingual, languages[1], tokenized)
        word_model = training.word_model(ready.word_model, monolingual, more_text)
        bilingual_model = training.bilingual_model(ready.bilingual_model)
        classes = training.classes(ready.classes)
        class_model = training.class_model(ready.class_model, classes)

        names = {
            "phrase_table": phrase_table.name,
            "reordering_table": reordering_table.name,
            "word_model": word_model.name,
            "bilingual_model": bilingual_model.name,
            "classes": classes.name,
            "class_model": class_model.name,
        }
        work = partial(write_settings, folder, languages, **names)
        settings = folder / SETTINGS_FILE
        stages.run("settings", work, inputs=[], outputs=[settings], settings=(languages, names))
    _log.info("the system is in %s", folder)
    return settings


def _check_before_starting(
    ready: ReadyMade, pairs: int, tokenized: bool, monolingual: Sequence[Path]
) -> None:
    """Find now what would otherwise stop a late stage."""
    if not ready.alignments:
        require_aligner()
    elif not tokenized:
        raise UsageError("--alignments counts tokens, so it needs the corpus --tokenized")
    elif (lines := count_lines(ready.alignments)) != pairs:
        cause = f"has {lines:,} lines, but the corpus has {pairs:,}"
        raise InputError(ready.alignments, None, cause)
    if ready.class_model and not ready.classes:
        raise UsageError("--class-lm needs the --classes that it was trained with")
    if ready.word_model and monolingual:
        raise UsageError("--monolingual is for training a word model, which --word-lm replaces")
    if ready.classes:
        read_classes(ready.classes)
    for model in filter(None, (ready.word_model, ready.bilingual_model, ready.class_model)):
        load_ngram_model(model)
    for path in monolingual:
        count_lines(path)


def _suits_placeholders(word_model: Path | None) -> bool:
    if word_model is None:
        return True
    model = load_ngram_model(word_model)
    if any(placeholder in model for placeholder in PRONOUNS):
        return True
    _log.warning("%s has no pronoun placeholders, so the system will have none", word_model)
    return False


@dataclass
class _Training:
    """The stages after tokenising. Each returns its outputs; the corpus is read on demand."""

    stages: Stages
    folder: Path
    source_path: Path
    target_path: Path
    links_path: Path
    placeholders: bool

    def align(self) -> None:
        self.stages.run(
            "word alignment",
            lambda: write_links(self.links_path, align_words(self._source, self._target)),
            inputs=[self.source_path, self.target_path],
            outputs=[self.links_path],
        )

    def tables(self) -> tuple[Path, Path]:
        outputs = self.folder / "phrase-table.gz", self.folder / "reordering-table.gz"

        def work() -> None:
            corpus = replace(self._aligned, target=self._with_placeholders(self._target))
            table = score_phrases(corpus)
            if not len(table.examples):
                raise InputError(self.links_path, None, "its links give no phrase pair")
            _log.info("writing %s phrase pairs", f"{len(table.examples):,}")
            write_tables(*outputs, table, corpus)

        self.stages.run(
            "phrase tables", work, inputs=self._paths, outputs=outputs, settings=self.placeholders
        )
        return outputs

    def word_model(
        self,
        ready: Path | None,
        more_paths: Sequence[Path],
        more_text: Callable[[], Iterator[list[str]]],
    ) -> Path:
        def text() -> Corpus:
            sentences = chain(self._target, more_text())
            words = Corpus.from_sentences(sentences) if more_paths else self._target
            return self._with_placeholders(words)

        return self._model("words", ready, text, [self.target_path, *more_paths])

    def bilingual_model(self, ready: Path | None) -> Path:
        def text() -> Corpus:
            links = self._aligned.sentence_links()
            return Corpus.from_sentences(map(bilingual_tokens, self._source, self._target, links))

        return self._model("bilingual", ready, text, self._paths)

    def classes(self, ready: Path | None) -> Path:
        output = self.folder / "classes.txt"

        def work() -> None:
            if ready:
                write_classes(output, _adopt_classes(ready, self.placeholders))
            else:
                write_classes(output, cluster_words(self._with_placeholders(self._target)))

        settings = self.placeholders, bool(ready)
        inputs = [ready or self.target_path]
        self.stages.run("word classes", work, inputs=inputs, outputs=[output], settings=settings)
        return output

    def class_model(self, ready: Path | None, classes_path: Path) -> Path:
        def text() -> Corpus:
            classes = read_classes(classes_path)
            return self._with_placeholders(self._target).respelled(
                lambda words: (classes.get(word, UNKNOWN_CLASS) for word in words)
            )

        return self._model("classes", ready, text, [self.target_path, classes_path])

    def _model(
        self, kind: str, ready: Path | None, text: Callable[[], Corpus], inputs: Sequence[Path]
    ) -> Path:
        name = f"n-gram model ({kind})"
        if ready:
            ending = {".gz": "arpa.gz", ".bin": "bin"}.get(ready.suffix, "arpa")
            copy = self.folder / f"{kind}.{ending}"
            self.stages.run(name, partial(_copy, ready, copy), inputs=[ready], outputs=[copy])
            return copy

        output = self.folder / f"{kind}.arpa.gz"
        order, smoothing = _MODELS[kind]

        def work() -> None:
            with table_output(output) as out:
                write_arpa(out, estimate(text(), order, smoothing, MAX_NGRAMS))

        self.stages.run(name, work, inputs=inputs, outputs=[output], settings=self.placeholders)
        return output

    def _with_placeholders(self, text: Corpus) -> Corpus:
        return text.respelled(insert_placeholders) if self.placeholders else text

    @property
    def _paths(self) -> list[Path]:
        return [self.source_path, self.target_path, self.links_path]

    @cached_property
    def _source(self) -> Corpus:
        return read_tokenized(self.source_path)

    @cached_property
    def _target(self) -> Corpus:
        return read_tokenized(self.target_path)

    @cached_property
    def _aligned(self) -> AlignedCorpus:
        return read_links(self.links_path, self._source, self._target)


def _adopt_classes(path: Path, placeholders: bool) -> dict[str, str]:
    """A user's classes, spelt as the tables are. A placeholder joins its pronouns' class."""
    classes = {escape(unescape(word)): name for word, name in read_classes(path).items()}
    if placeholders:
        for placeholder, pronouns in PRONOUNS.items():
            for pronoun in filter(classes.__contains__, pronouns):
                classes.setdefault(placeholder, classes[pronoun])
    return classes


def _copy(source: Path, destination: Path) -> None:
    with source.open("rb") as file, atomic_output(destination) as out:
        shutil.copyfileobj(file, out)
