"""Find an experiment's limits, within a budget of time and memory.

On a grid, one design is the whole answer. For uniform x, designs are averaged by importance sampling.
"""

import time
from collections import OrderedDict
from collections.abc import Generator, Iterator, Sequence

import numpy as np

from bvtui.engine.batches import SCOPES
from bvtui.engine.plan import Candidate, Plan
from bvtui.engine.results.limit import INFINITE, Limit, Limits
from bvtui.engine.world.limits.estimate import Estimate
from bvtui.engine.world.limits.proposal import Proposal
from bvtui.engine.world.oracle import oracle_of, worlds_of

BUDGET = 900_000  # microseconds, by the models' estimates and not a clock, so that a limit is the same each time
OVERRUN = 1.7  # if those estimates are too low, the search ends after this many times BUDGET of processor time
ROOM = 4_000_000  # numbers in any one array
AIM = 0.002  # relative standard error at which sampling stops
FEWEST_DESIGNS, ROUNDS = 24, 3  # the fewest designs that give a limit; the rounds that tune the proposal
REMEMBERED = 32  # how many experiments' limits are cached
_found: OrderedDict[object, Limits] = OrderedDict()


def _key(plan: Plan) -> object:
    """The cache key. Limits depend on neither the seed nor the shape of the noise, so both are left out."""
    return tuple(candidate.at("seed", 0).at("noise", "gaussian") for candidate in plan.candidates)


def known_limits(plan: Plan) -> Limits:
    """The limits if they have been found lately, or else an empty list."""
    if not any(candidate.has_limit or candidate.infinite_variance("range") for candidate in plan.candidates):
        return [[None] * len(plan.candidates) for _ in SCOPES]
    return [list(scope) for scope in _found.get(_key(plan), [])]


def limits(plan: Plan) -> Limits:
    steps = search(plan)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return list(end.value)


class LazyLimits:
    """An experiment's limits, found on first use and then kept."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._limits: Limits = []

    @property
    def known(self) -> Limits:
        return self._limits or known_limits(self._plan)

    def find(self) -> Limits:
        self._limits = self._limits or limits(self._plan)
        return self._limits

    def possible(self, candidate: int) -> bool:
        return _possible(self._plan, candidate)

    def of(self, candidate: int, scope: str) -> Limit | None:
        return _infinite(self._plan.candidates[candidate], scope) or self.find()[SCOPES.index(scope)][candidate]


def _possible(plan: Plan, candidate: int) -> bool:
    return plan.candidates[candidate].has_limit and not oracle_of(plan).test_points.replicates


def _infinite(candidate: Candidate, scope: str) -> Limit | None:
    return INFINITE if candidate.infinite_variance(scope) else None


def search(plan: Plan) -> Generator[None, None, Limits]:
    """Find the limits, pausing every few milliseconds."""
    if known := known_limits(plan):
        return known
    candidates = plan.candidates
    found = [[_infinite(candidate, scope) for candidate in candidates] for scope in SCOPES]
    wanted = {i for i in range(len(candidates)) if _possible(plan, i) and not found[0][i]}
    groups = [kept for group in plan.groups if (kept := [i for i in group if i in wanted])]
    for group in groups:
        if estimate := (yield from _estimate(plan, group, BUDGET / len(groups))):
            for i, pair in zip(group, estimate.limits(), strict=True):
                found[0][i], found[1][i] = pair
    _found[_key(plan)] = [list(scope) for scope in found]
    if len(_found) > REMEMBERED:
        _found.popitem(last=False)
    return found


def _estimate(plan: Plan, group: Sequence[int], budget: float) -> Generator[None, None, Estimate | None]:
    candidates = [plan.candidates[i] for i in group]
    world, points = worlds_of(plan)[group[0]], len(oracle_of(plan).test_points)
    terms = max(candidate.model.size(world) for candidate in candidates)
    cost = _cost(plan, candidates, terms)
    if not (isinstance(world.sigma, float) and candidates[0].model.gives_leverage):
        cost *= 2 if world.random_design else 1 + world.n / 4  # the fits to noise alone
    affordable = int(budget / cost)
    if affordable < (FEWEST_DESIGNS if world.random_design else 1):
        return None
    estimate = Estimate(plan, group)
    if not world.random_design:
        estimate.add(np.linspace(-1, 1, world.n)[:, None], np.ones(1))
        yield
        return estimate
    numbers = max(points * max(terms, len(candidates)), world.n * max(terms, len(candidates)), terms**2)
    size = max(1, min(int(10_000 / cost), ROOM // numbers, 2048, affordable))
    proposal, pilot = Proposal(world.n, np.random.default_rng(0)), min(2048, affordable // 12)
    seconds = OVERRUN * budget / 1e6
    if pilot >= 50:
        tuning = _tune(proposal, plan, group, pilot, min(size, pilot))
        seconds -= yield from _within(seconds / 2, tuning)
    yield from _within(seconds, _sample(proposal, estimate, affordable - ROUNDS * pilot, size))
    return estimate if estimate.count >= FEWEST_DESIGNS else None


def _within(seconds: float, steps: Iterator[None]) -> Generator[None, None, float]:
    """Take steps until they have used this much of the processor, and give what they used."""
    used, resumed = 0.0, time.thread_time()
    for _ in steps:
        used += time.thread_time() - resumed
        yield
        if used > seconds:
            break
        resumed = time.thread_time()
    return used


def _sample(proposal: Proposal, estimate: Estimate, most: int, size: int) -> Iterator[None]:
    while estimate.count < most and (estimate.count < 2000 or estimate.relative_error[:, 0].max() > AIM):
        estimate.add(*proposal.draw(size))
        yield


def _cost(plan: Plan, candidates: Sequence[Candidate], terms: int) -> float:
    """Microseconds for one design: to draw it, to fit it, and to find the predictions and their leverage."""
    world, points = candidates[0].source, len(oracle_of(plan).test_points)
    costs = [candidate.model.cost(world) for candidate in candidates]
    fitting = max(costs) if plan.sweep.knob == "lambda" else sum(costs)
    residuals = 0.004 * world.n * len(candidates) if plan.sweep.knob == "lambda" else 0
    return 1.2 + 0.03 * world.n + fitting + residuals + 0.0003 * len(candidates) * points * (terms + 4)


def _tune(proposal: Proposal, plan: Plan, group: Sequence[int], designs: int, size: int) -> Iterator[None]:
    for done in range(ROUNDS):
        pilot, credit = Estimate(plan, group), np.zeros(1)
        while pilot.count < designs:
            t, weights = proposal.draw(size)
            credit = credit + proposal.credit(np.vstack([pilot.add(t, weights)[:, 0], weights]).T ** 2)
            yield
        # Dividing by each candidate's error² minimises relative variance. The last column is the weights themselves.
        wanted = np.append(pilot.error[:, 0] + pilot.noise[0], 1e3)
        proposal.adapt(credit @ (wanted + 1e-100) ** -2.0, last=done == ROUNDS - 1)
