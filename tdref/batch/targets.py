"""A batch, boiled down to the targets that it sets for each state."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from operator import itemgetter
from typing import Any, TypeAlias

from tdref.arithmetic import Real, check_finite, check_unit
from tdref.experience import Episode, discounted_returns
from tdref.learners.monte_carlo import counted_visits

Targets: TypeAlias = dict[Any, list[tuple[int, Real, Real, Any]]]
"""{state: [(times, reward, discount, later state)]}, for a target of reward + discount V(later)."""


class Batch:
    """Episodes, with the discount and the initial value that they are to be read with."""

    def __init__(self, episodes: Iterable[Episode], gamma: Real, initial: Real) -> None:
        self.gamma = check_unit("gamma", gamma)
        self.initial = check_finite("initial", initial)
        self.episodes = list(episodes)
        for episode in self.episodes:
            if not isinstance(episode, Episode):
                raise ValueError(f"a batch is a list of Episodes, but this one holds {episode!r}")
        self._steps = list(chain.from_iterable(episode.transitions for episode in self.episodes))
        numbers = chain((gamma, initial), (step.reward for step in self._steps))
        self.exact = float not in map(type, numbers)

    def td_targets(self, gamma: Real) -> Targets:
        """R + γ V(S′), for every step."""
        targets: Targets = defaultdict(list)
        counts = Counter(map(itemgetter(0, 2, 3), self._steps))
        for (state, reward, next_state), times in counts.items():
            targets[state].append((times, reward, gamma, next_state))
        return dict(targets)

    def mc_targets(self, first_visit: bool) -> Targets:
        """The rest of the episode's rewards, and then the value of its last state."""
        seen: list[tuple[Any, Real, Real, Any]] = []
        for episode in self.episodes:
            states, _, rewards, _ = zip(*episode.transitions, strict=True)
            returns = discounted_returns(rewards, self.gamma)
            last = episode.last_state
            discounts: list[Real] = [0] * len(states)
            if not episode.terminated:
                discounts = discounted_returns(discounts, self.gamma, tail=1)
            counted = counted_visits(states, first_visit)
            seen += [(states[t], returns[t], discounts[t], last) for t in counted]
        targets: Targets = defaultdict(list)
        for (state, return_, discount, last), times in Counter(seen).items():
            targets[state].append((times, return_, discount, last))
        return dict(targets)


def visits(targets: Targets, state: Any) -> int:
    """How many targets the state has."""
    return sum(target[0] for target in targets[state])
