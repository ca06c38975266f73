"""How the user wants listeners to be addressed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, cast, get_args

from docdecoder.core.errors import UsageError, describe_unknown

Register = Literal["formal", "informal"]
Manner = Literal["formal", "informal", "auto", "keep"]


class PairSetting(NamedTuple):
    speaker: str
    listener: str
    manner: Manner

    def __str__(self) -> str:
        return f"--formality '{self.speaker}>{self.listener}={self.manner}'"


@dataclass(frozen=True)
class Formality:
    manner: Manner = "auto"  # of everybody who is in no pair
    pairs: tuple[PairSetting, ...] = ()  # later ones override earlier ones

    @classmethod
    def parse(cls, settings: str | Iterable[str]) -> Self:
        """Each is a manner, or SPEAKER>LISTENER=MANNER."""
        manners, pairs = [], []
        for setting in [settings] if isinstance(settings, str) else settings:
            names, equals, value = setting.rpartition("=")
            if value.strip().lower() not in get_args(Manner):
                raise UsageError(describe_unknown("formality", value, get_args(Manner)))
            manner = cast(Manner, value.strip().lower())
            parties = [name.strip() for name in names.split(">")]
            if not equals:
                manners.append(manner)
            elif len(parties) == 2 and all(parties):
                pairs.append(PairSetting(parties[0], parties[1], manner))
            else:
                raise UsageError(f"--formality takes SPEAKER>LISTENER={manner}, not '{setting}'")
        if len(set(manners)) > 1:
            raise UsageError(f"--formality cannot be both {manners[0]} and {manners[-1]}")
        return cls(manners[0] if manners else "auto", tuple(pairs))
