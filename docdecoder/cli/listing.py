"""`docdecoder features`, `models` and `cache`."""

from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from docdecoder.cli.options import ProfileNames


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, no_wrap=heading != headings[-1], overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)


def features(profile: ProfileNames = None) -> None:
    """List the features with their weights, and the shipped profiles."""
    from docdecoder.features.registry import SENTENCE_FEATURES, document_feature_names, load_feature
    from docdecoder.pipeline.profiles import load_profile, shipped_profiles

    weights = load_profile(tuple(profile or ["default"])).weights
    summaries = SENTENCE_FEATURES | {n: load_feature(n).summary for n in document_feature_names()}
    summaries |= {name: "a phrase-based system's own" for name in weights if name not in summaries}
    rows = ((name, f"{weights.get(name, 0):g}", summary) for name, summary in summaries.items())
    print_table(("feature", "weight", "what it scores"), rows)
    print(f"\nProfiles: {', '.join(shipped_profiles())}")


def models(
    fetch: Annotated[
        list[str] | None,
        typer.Option(
            metavar="fr|de|es|NAME",
            help="Download all that a language needs, or one model. draft:fr leaves out the"
            " translation model, and stanza:fr is for --analyzer stanza. Can be repeated.",
        ),
    ] = None,
) -> None:
    """List the models that are downloaded on first use, or fetch them now."""
    from docdecoder.core.locations import cache_root
    from docdecoder.pipeline.catalogue import catalogue, prefetch

    for name in fetch or ():
        prefetch(name)
    rows = (
        (entry.name, f"{entry.megabytes} MB", "yes" if entry.is_cached() else "no", entry.purpose)
        for entry in catalogue()
    )
    print_table(("model", "download", "cached", "used for"), rows)
    print(f"\nCache: {cache_root()}")


def cache(
    clear: Annotated[
        bool, typer.Option("--clear", help="Delete it all. Downloaded models stay.")
    ] = False,
) -> None:
    """Show how much the cache holds of your text, or empty it."""
    from docdecoder.core.cache import cached_user_data, clear_cache
    from docdecoder.core.locations import cache_root

    if clear:
        clear_cache()
    files = (one for path in cached_user_data() for one in (path, *path.rglob("*")))
    size = sum(file.stat().st_size for file in files if file.is_file())
    print(f"{cache_root()} holds {size / 1e6:,.1f} MB that was made from your text")
