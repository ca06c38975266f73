"""The seeders and the judges, by name. Each is imported when it is chosen."""

from pkgutil import resolve_name

from docdecoder.core.cache import ResultCache
from docdecoder.seeds.base import Seeder, SeederChoice
from docdecoder.seeds.judges.base import Judge

_SEEDERS = {
    "given": "docdecoder.seeds.given:GivenSeeder",
    "nmt": "docdecoder.seeds.nmt.seeder:NmtSeeder",
    **dict.fromkeys(("openai", "deepl"), "docdecoder.seeds.remote.seeder:RemoteSeeder"),
    "phrase-based": "docdecoder.seeds.phrasebased.seeder:PhraseSeeder",
}
_JUDGES = {"none": "docdecoder.seeds.judges.base:NoJudge"}
_ANY_OTHER_JUDGE = "docdecoder.seeds.judges.masked:MaskedJudge"


def open_seeder(choice: SeederChoice, cache: ResultCache) -> Seeder:
    seeder: Seeder = resolve_name(_SEEDERS[choice.kind])(choice, cache)
    return seeder


def open_judge(name: str | None, threads: int, cache: ResultCache) -> Judge:
    """Without a name, it is the default masked language model."""
    judge: Judge = resolve_name(_JUDGES.get(name or "", _ANY_OTHER_JUDGE))(
        name, threads=threads, cache=cache
    )
    return judge
