"""The probe: a task that deals out states and rewards so that every known mistake must show.

It ends each episode on its own schedule, so no policy can make it run for ever.
"""

from collections import Counter
from random import Random

from tdref.homework.driving.faults import Enough
from tdref.homework.driving.ties import HUB, TieMaker
from tdref.homework.driving.watcher import Watcher
from tdref.homework.recording import EPISODES, Purpose, Run, Step
from tdref.homework.stalls import note_progress

_EPISODE_LIMITS = {
    "mixed": EPISODES + 3,
    "negative": EPISODES + 3,
    "time_limit": 80,
    "shared_terminal": 14,
    "ties": EPISODES - 4,
}
_CUT_EPISODES = 12
_STEP_LIMIT = 4000
_RUNAWAY_STEPS = 20_000
# Short first, for a small failing case; then long, while a decaying ε is still large.
_OPENING_LENGTHS = (2, 1, 3, 14, 18, 12, 16)
_TIED_REWARD = -1.35


def draw_rates(purpose: Purpose, seed: int) -> dict[str, float]:
    """Give α, γ and ε that are not round, nor each other's complements, in two settings."""
    rng = Random(f"rates {seed}")
    hundredths = {
        "alpha": (41, 43, 44) if purpose == "negative" else (27, 29, 31),
        "gamma": (73, 74, 76) if purpose == "negative" else (91, 92, 93),
        "epsilon": (16, 17, 18) if purpose == "negative" else (86, 87, 88),
    }
    return {role: values[int(3 * rng.random())] / 100 for role, values in hundredths.items()}


class Probe:
    """Deals the steps of one run into `run.steps`, and has the watcher look before each."""

    def __init__(self, run: Run, rng: Random, watcher: Watcher) -> None:
        self.run, self._rng, self._watcher = run, rng, watcher
        self.terminal = run.n_states - 1
        self.is_open = False
        self.has_time_limit = False
        self.follows_through = False
        self.recording = True
        self.episodes = 0
        self._site_episodes: Counter[int] = Counter()
        self._tries: Counter[tuple[int, int]] = Counter()
        self._idle = 0
        self._limit = _EPISODE_LIMITS[run.purpose]
        # The time-limit run first brings about a tie for the best action, and then cuts episodes.
        self._seeks_tie = run.purpose == "time_limit"
        self._ties = TieMaker(lambda: watcher.lowest_row(HUB), run.rates["alpha"], self.terminal)
        self.reset()

    def favoured(self, state: int) -> int:
        """The action that pays best in the mixed run."""
        return state % self.run.n_actions

    def reset(self) -> int:
        """Start an episode; return its first state."""
        self._count_idle()
        self.state = self._rng.randrange(self.terminal)
        if self._seeks_tie:
            actions = range(self.run.n_actions)
            untried = (
                s for s in range(self.terminal) if not all(self._tries[s, a] for a in actions)
            )
            self.state = next(untried, self.state)
        elif self.run.purpose == "ties":
            self.state = self._ties.start()
        self._time = self._streak = 0
        self._over = self._cut = False
        return self.state

    def step(self, action: int) -> Step:
        """Take an action."""
        if not self.is_open:
            raise RuntimeError("tdref leaves top-level training alone")
        note_progress()
        if self._over or not self.recording:
            self.run.steps_after_termination += self._over
            return self._unrecorded(action)
        site = self._watcher.look()
        if self._time == 0 and not self._begin_episode(site):
            return self._unrecorded(action)
        self._time += 1
        self.run.steps_after_time_limit += self._cut
        reward, next_state = self._deal(action)
        self._over = next_state == self.terminal
        if self._over and self.run.purpose == "shared_terminal":
            next_state = self._rng.randrange(self.terminal)
        limited = self.run.purpose == "time_limit" and self.has_time_limit and not self._seeks_tie
        self._cut = limited and not self._over and self._time >= 2
        step = Step(
            self.episodes - 1, self.state, action, reward, next_state, self._over, self._cut, site
        )
        self.run.steps.append(step)
        self.state = next_state
        return step

    def _begin_episode(self, site: int) -> bool:
        limit = self._limit * (4 if site else 1)
        spent = self._site_episodes[site] >= limit or len(self.run.steps) > _STEP_LIMIT
        if spent or self._ties.is_done:
            self.recording = False
            if not self.follows_through:
                raise Enough
            return False
        self._site_episodes[site] += 1
        longest = 14 if self.run.purpose == "mixed" else 9
        opening = _OPENING_LENGTHS[self.episodes : self.episodes + 1]
        self._length = opening[0] if opening else self._rng.randint(1, longest)
        self.episodes += 1
        self._idle = 0
        return True

    def _unrecorded(self, action: int) -> Step:
        self._count_idle()
        self._over, self.state = True, self.terminal
        return Step(self.episodes, self.terminal, action, 0.0, self.terminal, True, False, 0)

    def _count_idle(self) -> None:
        self._idle += 1
        if self.is_open and self._idle > _RUNAWAY_STEPS:
            self.run.endless = self.recording or self.run.episodes_asked == EPISODES
            raise Enough

    def _deal(self, action: int) -> tuple[float, int]:
        rng, purpose = self._rng, self.run.purpose
        if purpose == "ties":
            return self._ties.deal(self.state, action)
        favoured = action == self.favoured(self.state)
        self._streak = self._streak + 1 if favoured else 0
        ends = self._time >= self._length
        next_state = self.state if rng.random() < 0.1 else rng.randrange(self.terminal)
        if purpose == "negative":  # whole rows go below zero, and the best action keeps changing
            reward = -rng.uniform(0.2, 6)
        elif purpose == "time_limit":
            if self._seeks_tie:
                return self._deal_ties(action)
            reward, ends = -rng.uniform(0.2, 6), self._time > 4
        else:  # episodes often end on greedy actions, which off-policy Monte Carlo needs
            ends |= self._streak >= 2 and self._time >= 3 and self.episodes % 2 == 0
            reward = rng.uniform(0.6, 3.4) if favoured else -rng.uniform(1.5, 6)
            rare = rng.random() if self.episodes > len(_OPENING_LENGTHS) and not ends else 1
            if rare < 0.05:
                reward = 0.0
            elif self._time == 1 and self.episodes % 16 == 15 and self.episodes > 60:
                # Shows clipping, which as an episode's only update would pass for a smaller α.
                reward, ends = 41 * reward, False
        # Few digits where a report will quote them; then enough that no two returns tie by chance.
        return round(reward, 3 if self.episodes <= 4 else 6), self.terminal if ends else next_state

    def _deal_ties(self, action: int) -> tuple[float, int]:
        """Pay each first try alike until a state's best actions tie below zero; then lead there."""
        self._tries[self.state, action] += 1
        tries = [
            [self._tries[s, a] for a in range(self.run.n_actions)] for s in range(self.terminal)
        ]
        tied = [
            s for s, row in enumerate(tries) if all(row) and row.count(1) > 1 and s != self.state
        ]
        if tied or all(map(all, tries)) or self.episodes > self._limit - _CUT_EPISODES:
            self._seeks_tie, self._limit = False, self.episodes + _CUT_EPISODES
        first = tries[self.state][action] == 1
        return _TIED_REWARD if first else 4 * _TIED_REWARD, tied[0] if tied else self.terminal
