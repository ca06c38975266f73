"""The list of downloads, which is `models/downloads.toml`."""

import tomllib
from dataclasses import dataclass

from docdecoder.analysis.coref.roberta import LargeEncoder, fetch_large_encoder
from docdecoder.core.downloads import (
    CONJUGATIONS,
    fetch_conjugations,
    fetch_spacy_pipeline,
    installed_spacy_pipeline,
    spacy_cache_name,
)
from docdecoder.core.locations import cache_root, shipped
from docdecoder.languages.registry import LANGUAGES, load_analyzer
from docdecoder.seeds.judges.masked import fetch_judge, judge_cache_name
from docdecoder.seeds.nmt.conversion import converted_folder, default_model, is_converted


@dataclass(frozen=True)
class Download:
    name: str
    kind: str  # "spacy", "verbs", "nmt", "judge" or "coreference"
    language: str  # "en" for what every pair needs
    megabytes: int
    purpose: str

    def is_cached(self) -> bool:
        if self.kind == "spacy":
            cached = cache_root() / spacy_cache_name(self.name)
            return (installed_spacy_pipeline(self.name) or cached).is_dir()
        if self.kind == "verbs":
            return (cache_root() / CONJUGATIONS).is_dir()
        if self.kind == "nmt":
            return is_converted(self.name)
        if self.kind == "judge":
            return (cache_root() / judge_cache_name(self.name)).is_dir()
        return (cache_root() / LargeEncoder.cache_name()).is_dir()

    def fetch(self) -> None:
        if self.kind == "spacy":
            from docdecoder.analysis.parsers.spacy_tables import open_tables

            open_tables(fetch_spacy_pipeline(self.name))
        elif self.kind == "verbs":
            fetch_conjugations()
        elif self.kind == "nmt":
            converted_folder(self.name)
        elif self.kind == "judge":
            fetch_judge(self.name)
        else:
            fetch_large_encoder()


def catalogue() -> list[Download]:
    listed = tomllib.loads(shipped("models/downloads.toml").read_text(encoding="utf-8"))
    return [Download(**entry) for entry in listed["download"]]


def prefetch(name: str) -> None:
    """Fetch all that a target language needs, a listed model, or any NMT model.

    "draft:fr" leaves out the NMT model. "stanza:fr" is what `--analyzer stanza` needs for French.
    """
    if name.startswith("stanza:") and (code := name.removeprefix("stanza:")) in LANGUAGES:
        from docdecoder.analysis.parsers.stanza import coreference_pipeline

        for language in ("en", code):
            load_analyzer(language, "stanza")
        coreference_pipeline()
    elif (code := name.removeprefix("draft:")) in LANGUAGES:
        for entry in catalogue():
            if entry.kind != "nmt" and entry.language in ("en", code):
                entry.fetch()
        if name == code:
            default_model(code, retry=True)
    elif listed := [entry for entry in catalogue() if entry.name == name]:
        listed[0].fetch()
    else:
        converted_folder(name)
