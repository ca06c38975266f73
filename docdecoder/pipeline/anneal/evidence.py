"""What each feature holds for and against an edit, in nats."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial

from docdecoder.pipeline.propose.calibration import ERROR_KINDS, Calibration, Doubt, combined
from docdecoder.pipeline.propose.judging import CONTEXT, MASKED, NMT, margin_signals
from docdecoder.pipeline.propose.proposals import Proposal

# The signals that belong to another feature than the one that proposes the edit.
_OWNERS = {NMT: "seed", "unaware": "seed", CONTEXT: "context", "fluency": "fluency"}
_UNLEARNT_JUDGE = 0.25  # the judge's weight for an edit that brings its own probability
_SUREST = 1e-4  # how near 0 or 1 such a probability may lie

Gains = dict[str, float]  # by feature


class Evidence:
    """`strengths` are the features' weights over their defaults, at which signals count as fitted.

    `right` is the number of words with which the seed has earned trust.
    """

    def __init__(
        self, calibration: Calibration, strengths: Mapping[str, float], right: int, is_draft: bool
    ) -> None:
        self._calibration = calibration
        self._strengths = strengths
        self._infer_costs = partial(calibration.seed_costs, right=right, is_draft=is_draft)
        self._costs: dict[Hashable, float] = {}  # of doubting the seed, by variable
        (self._other_cost,) = self._infer_costs([])
        self._best_case = self._other_cost  # that of a seed with no error
        self._made: dict[Hashable, float] = {}  # by variable, its edited places' scores

    def infer_trust(self, variables: Iterable[Sequence[Proposal]]) -> bool:
        """From the places of each variable. Returns whether the seed seems to have any errors."""
        doubted = [own for own in variables if _bears_on_trust(own[0])]
        doubts = [
            Doubt(
                combined(
                    sum(self._for_variable(own[0]).values()),
                    [sum(self._for_place(one).values()) for one in own],
                ),
                sum(one.repair.is_slip for one in own),
            )
            for own in doubted
        ]
        *costs, self._other_cost = self._infer_costs(doubts)
        self._costs = {own[0].variable: cost for own, cost in zip(doubted, costs, strict=True)}
        return self._other_cost < self._best_case

    def gain(
        self, places: Sequence[Proposal], judges: Callable[[Proposal], Iterable[str]] = lambda _: ()
    ) -> float:
        """Of changing one variable that has no rivals, if the `judges` to come are all for it."""
        scores = [self.place_score(one) + self._best_answers(one, judges(one)) for one in places]
        return combined(self.shared_score(places[0]), scores)

    def shared_score(self, proposal: Proposal) -> float:
        """What counts once for all the places of a proposal's variable."""
        return sum(self._shared(proposal).values()) + self._made.get(proposal.variable, 0.0)

    def place_score(self, proposal: Proposal) -> float:
        return sum(self._own(proposal).values())

    def book(self, places: Sequence[Proposal]) -> None:
        """Give the places of one variable their gains, as they are made. Their evidence lasts."""
        variable = places[0].variable
        shared = {} if variable in self._made else self._shared(places[0])
        for one in places:
            one.gains = self._own(one)
            for feature, gain in shared.items():
                one.gains[feature] = one.gains.get(feature, 0.0) + gain / len(places)
        if places[0].repair.probability is None:
            self._made[variable] = self._made.get(variable, 0.0) + sum(
                map(self.place_score, places)
            )

    def _shared(self, proposal: Proposal) -> Gains:
        return _charged(self._for_variable(proposal), self._seed_cost(proposal))

    def _own(self, proposal: Proposal) -> Gains:
        return _charged(self._for_place(proposal), self._slip_cost(proposal))

    def _for_variable(self, proposal: Proposal) -> Gains:
        gains = defaultdict(float, self._weigh(proposal, proposal.shared_signals))
        if (own := proposal.repair.probability) is not None:  # it allows for the usual cost
            own = min(max(own, _SUREST), 1 - _SUREST)
            usual = 0.0 if proposal.repair.stated else self._calibration.seed_cost()
            strength = self._strengths.get(proposal.feature, 1.0)
            gains[proposal.feature] += strength * (math.log(own / (1 - own)) + usual)
        return gains

    def _for_place(self, proposal: Proposal) -> Gains:
        return self._weigh(proposal, proposal.signals) | proposal.plugin_gains

    def _slip_cost(self, proposal: Proposal) -> float:
        """The trust that the seed has earned counts again for each slip."""
        usual = self._strengths["seed"] * self._calibration.seed_cost()
        return max(self._seed_cost(proposal) - usual, 0.0) * proposal.repeats_slip

    def _best_answers(self, proposal: Proposal, judges: Iterable[str]) -> float:
        unasked = (one for one in judges if one not in proposal.signals)
        answers = (margin_signals(one, math.inf, proposal.kind) for one in unasked)
        return sum(max(0.0, sum(self._weigh(proposal, one).values())) for one in answers)

    def _seed_cost(self, proposal: Proposal) -> float:
        if _is_doubt(proposal):
            return self._strengths["seed"] * self._costs.get(proposal.variable, self._other_cost)
        return (
            self._strengths["seed"] * self._calibration.seed_cost() * (not proposal.repair.stated)
        )

    def _weigh(self, proposal: Proposal, signals: Mapping[str, float]) -> Gains:
        if proposal.repair.probability is None:
            nats = self._calibration.nats(proposal.kind, signals)
        else:
            nats = {MASKED: _UNLEARNT_JUDGE * signals[MASKED]} if MASKED in signals else {}
        gains: Gains = {}
        for signal, value in nats.items():
            owner = _OWNERS.get(signal) or proposal.owners.get(signal, proposal.feature)
            if owner in self._strengths:
                gains[owner] = gains.get(owner, 0.0) + self._strengths[owner] * value
        return gains


def _charged(gains: Gains, cost: float) -> Gains:
    return {**gains, "seed": gains.get("seed", 0.0) - cost}


def _bears_on_trust(proposal: Proposal) -> bool:
    return proposal.kind in ERROR_KINDS and _is_doubt(proposal) and not proposal.repair.advisory


def _is_doubt(proposal: Proposal) -> bool:
    """Whether it says that the seed has made an error, of a kind whose rate was measured."""
    return proposal.repair.probability is None and not proposal.repair.stated
