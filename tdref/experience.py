"""What an agent lives through: transitions, episodes, and the terminal state that ends them."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import pairwise
from typing import Any, Final, NamedTuple, TypeVar

from tdref.arithmetic import Real, check_finite, check_unit

S = TypeVar("S", bound=Hashable)
A = TypeVar("A", bound=Hashable)


class Terminal(Enum):
    """The type of `TERMINAL`, the one terminal state, whose value is always 0."""

    TERMINAL = "TERMINAL"

    def __repr__(self) -> str:
        return "TERMINAL"

    __str__ = __repr__


TERMINAL: Final = Terminal.TERMINAL


class Transition(NamedTuple):
    """One step: S, A, R, S′."""

    state: Any
    action: Any
    reward: Real
    next_state: Any


def checked_step(step: Transition) -> Transition:
    """Give (S, A, R, S′) as a `Transition` whose reward is a plain, finite number."""
    state, action, given, next_state = step
    reward = check_finite("a reward", given)
    unchanged = reward is given and type(step) is Transition
    return step if unchanged else Transition(state, action, reward, next_state)


def discounted_returns(rewards: Sequence[Real], gamma: Real, tail: Real = 0) -> list[Real]:
    """Work G_t = R_{t+1} + γ G_{t+1} backwards from G_T = `tail`; return [G_0, ..., G_{T−1}]."""
    returns = []
    for reward in reversed(rewards):
        tail = reward + gamma * tail
        returns.append(tail)
    return returns[::-1]


class Episode:
    """Transitions in the order they happened, ending at `TERMINAL` or cut off by a time limit.

    A cut-off episode may name the `next_action` that was about to be taken, which Sarsa needs.
    """

    def __init__(self, transitions: Iterable[Transition], next_action: Any = None) -> None:
        self.transitions = tuple(map(checked_step, transitions))
        self.next_action = next_action
        if not self.transitions:
            raise ValueError("an episode needs at least one transition")
        for step in self.transitions:
            if step.state is TERMINAL:
                raise ValueError(f"nothing happens after TERMINAL, but the episode holds {step}")
        for t, (step, following) in enumerate(pairwise(self.transitions)):
            if step.next_state != following.state:
                raise ValueError(
                    f"step {t} ends in {step.next_state!r}, "
                    f"but step {t + 1} starts in {following.state!r}"
                )

    @classmethod
    def of(cls, *states_and_rewards: Any) -> "Episode":
        """Read state, reward, state, ... as in the book. To end on a state is to be cut off."""
        states = [*states_and_rewards[::2], TERMINAL]
        rewards = states_and_rewards[1::2]
        return cls(Transition(states[t], None, r, states[t + 1]) for t, r in enumerate(rewards))

    @property
    def last_state(self) -> Any:
        """S_T: `TERMINAL`, or the state in which the episode was cut off."""
        return self.transitions[-1].next_state

    @property
    def terminated(self) -> bool:
        """Whether the episode reached `TERMINAL`."""
        return self.last_state is TERMINAL

    def next_actions(self) -> list[Any]:
        """A_{t+1} for each step."""
        return [*(step.action for step in self.transitions[1:]), self.next_action]

    def returns(self, gamma: Real, tail: Real | None = None) -> list[Real]:
        """[G_0, G_1, ...]; a cut-off episode needs `tail`, an estimate of the return to come."""
        if self.terminated:
            tail = 0
        elif tail is None:
            raise ValueError(
                f"the episode was cut off in {self.last_state!r}, so its returns are unknown: "
                "give tail=, that state's estimated value"
            )
        rewards = [step.reward for step in self.transitions]
        return discounted_returns(rewards, check_unit("gamma", gamma), check_finite("tail", tail))

    def td_errors(self, v: Mapping[Any, Real], gamma: Real) -> list[Real]:
        """[δ_0, δ_1, ...] by equation (6.5), with V held fixed."""
        gamma = check_unit("gamma", gamma)

        def value(state: Any) -> Real:
            return 0 if state is TERMINAL else check_finite(f"V({state!r})", v[state])

        return [reward + gamma * value(to) - value(state) for state, _, reward, to in self]

    def __iter__(self) -> Iterator[Transition]:
        return iter(self.transitions)

    def __len__(self) -> int:
        return len(self.transitions)

    def __getitem__(self, t: int) -> Transition:
        return self.transitions[t]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Episode) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.transitions)

    def __repr__(self) -> str:
        ahead = "" if self.next_action is None else f", next_action={self.next_action!r}"
        return f"Episode({list(self.transitions)}{ahead})"


def as_episode(steps: Iterable[Transition]) -> Episode:
    """Let a plain list of transitions serve as an episode."""
    return steps if isinstance(steps, Episode) else Episode(steps)
