"""Replay a trace one episode at a time, through the Monte Carlo learners."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from tdref.experience import TERMINAL, Episode, Transition, discounted_returns
from tdref.homework.judging.theory import BOOK, Fit, Mismatch, Theory, first_difference
from tdref.homework.judging.trace import Entries, Moment, Trace
from tdref.homework.updates import Key, Move, Oracle, Update, best_actions
from tdref.learners import OffPolicyMonteCarloControl
from tdref.learners.monte_carlo import counted_visits
from tdref.policies import EpsilonGreedy


class MonteCarloReplay:
    """Follows a theory through a trace. The table may be brought up to date late, or only once."""

    def __init__(self, trace: Trace, theory: Theory, only: Key | None = None) -> None:
        self._trace, self._theory, self._only = trace, theory, only
        self._steps = trace.steps_as(theory.change.steps)
        self._oracle = Oracle(trace.width)
        self._visits: Counter[object] = Counter()
        self._unknown: set[Key] = set()
        self._guessed_a_tie = False

    def fit(self) -> Fit:
        """Compare whenever the table has changed, and at the end."""
        trace, fit = self._trace, Fit(self._trace, self._theory)
        long_shot = self._theory.change is not BOOK or self._theory.default
        if long_shot and not trace.is_live and self._only is None:
            # With one look at the table there is no early exit, so try a single entry first.
            glimpse = MonteCarloReplay(trace, self._theory, self._keys(0)[0]).fit()
            if glimpse.mismatch and self._theory.algorithm != "off_policy_mc_control":
                return glimpse
        table, known = trace.start(self._theory.default), set(trace.initial)
        due: dict[Key, float] = {}
        moves: list[Move] = []
        for number, episode in enumerate(trace.episodes):
            for t in episode:
                seen, last = trace.changes[t], t == episode[-1]
                for move in self._moves(table.with_(due), number) if last else ():
                    moves.append(move)
                    due[move.update.key] = move.new
                if not seen and not (trace.complete and t == len(trace.steps) - 1):
                    continue
                self._unknown |= due.keys() - known if trace.starts_at_random else set()
                due |= {key: seen.get(key, table[key]) for key in self._unknown}
                if key := first_difference(trace, table, due, seen):
                    fit.mismatch = self._mismatch(t, key, table, moves)
                    fit.guessed_a_tie = self._guessed_a_tie
                    return fit
                fit.verified += sum(move.update.key not in self._unknown for move in moves)
                table.update(seen)
                known.update(seen)
                due, moves, self._unknown = {}, [], set()
        return fit

    def _mismatch(self, t: int, key: Key, table: Entries, moves: list[Move]) -> Mismatch:
        """Blame the first episode that was due to change the entry, unless tables come late."""
        trace, own = self._trace, [move for move in moves if move.update.key == key]
        first = own[0].update.step.episode if own else trace.steps[t].episode
        if trace.is_live and first != trace.steps[t].episode:
            t = next(e[-1] for e in trace.episodes if trace.steps[e[-1]].episode == first)
            own = [move for move in own if move.update.step.episode == first]
        return Mismatch(t, key, table[key], trace.changes[t].get(key, table[key]), own)

    def sample(self, role: str) -> Iterator[tuple[Moment, float, float]]:
        """Solve for α wherever an entry had one update in an episode."""
        table = self._trace.start(self._theory.default)
        for number, episode in enumerate(self._trace.episodes):
            visits, seen = list(self._counted(number)), self._trace.changes[episode[-1]]
            repeats = Counter(key for _, key, _ in visits)
            for moment, key, target in visits:
                gap = target - table[key]
                if repeats[key] == 1 and key in seen and abs(gap) > 0.02:
                    yield moment, (seen[key] - table[key]) / gap, abs(gap)
            table.update(seen)

    def _keys(self, number: int) -> list[Key]:
        steps = (self._steps[t] for t in self._trace.episodes[number])
        return [(0, step.state, step.action if self._trace.width > 1 else 0) for step in steps]

    def _returns(self, number: int) -> list[float]:
        rewards = [self._steps[t].reward for t in self._trace.episodes[number]]
        returns = self._theory.change.returns or discounted_returns
        return [float(one) for one in returns(rewards, self._theory.gamma.first)]

    def _counted(self, number: int) -> Iterator[tuple[Moment, Key, float]]:
        """Give the visits whose returns are used, in the order of the theory's sweep."""
        form, change, keys = self._theory.form, self._theory.change, self._keys(number)
        times = list(counted_visits(keys, first_visit=form == "first visit"))
        times = list(change.visits(keys, times)) if change.visits else times
        returns, last = self._returns(number), self._trace.episodes[number][-1]
        for t in times[::-1] if form == "every visit, backwards" else times:
            self._visits.update((keys[t], keys[t][1]))
            count, of_state = self._visits[keys[t]], self._visits[keys[t][1]]
            yield Moment(last, number, t, count, count, of_state), keys[t], returns[t]

    def _moves(self, table: Entries, number: int) -> Iterator[Move]:
        current: dict[Key, float] = {}
        for moment, key, target in self._counted(number):
            if self._only not in (None, key):
                self._unknown.add(key)
                continue
            alphas = self._theory.alpha.at(moment)
            if not alphas:
                self._unknown.add(key)
            old = current.get(key, table[key])
            move = self._move(number, moment.tick, old, target, (*alphas, 0.0)[0])
            current[key] = move.new
            yield move

    def _move(self, number: int, tick: int, old: float, target: float, alpha: float) -> Move:
        theory, step = self._theory, self._steps[self._trace.episodes[number][tick]]
        key = (0, step.state, step.action if self._trace.width > 1 else 0)
        update = Update(theory.algorithm, step, key, old, target, True, alpha, theory.gamma.first)
        move = self._oracle.move(update)
        return move._replace(new=theory.change.writes(move)) if theory.change.writes else move


class _Listened(OffPolicyMonteCarloControl[int, int]):
    """The learner, with each of its averaging steps passed through `hear`."""

    hear: Any

    def _average_in(self, target: Any, table: Any, key: Any, weight: Any = 1) -> None:
        old = table[key]
        super()._average_in(target, table, key, weight)
        table[key] = self.hear(old, target, weight / self._weights[table.name, key], table[key])


class OffPolicyReplay(MonteCarloReplay):
    """The same, where weighted importance sampling decides what is updated and by how much."""

    def __init__(self, trace: Trace, theory: Theory) -> None:
        super().__init__(trace, theory)
        self._learner = _Listened(range(trace.width), gamma=theory.gamma.first, initial=0.0)

    def _moves(self, table: Entries, number: int) -> Iterator[Move]:
        learner, change = self._learner, self._theory.change
        keys, returns = self._keys(number), self._returns(number)
        behavior = [self._chance(table, t) for t in self._trace.episodes[number]]
        count = len(list(change.visits(keys, [*range(len(keys))]))) if change.visits else len(keys)
        for _, state, _ in keys:
            learner.q[state] = dict(enumerate(table.row(0, state)))
        moves: list[Move] = []

        def hear(old: float, target: float, share: float, new: float) -> float:
            move = self._move(number, count - 1 - len(moves), old, target, share)
            moves.append(move if change.writes else move._replace(new=new))
            return moves[-1].new

        learner.hear = hear
        if change.weights:
            for t, weight in change.weights(
                behavior, lambda t: keys[t][2] == learner.q[keys[t][1]].greedy[0]
            ):
                learner._average_in(returns[t], learner.q[keys[t][1]], keys[t][2], weight)
        elif count:
            # The rewards that give these returns: the real ones, unless a mistake changed them.
            later = [*returns[1:count], 0.0]
            states = [*(state for _, state, _ in keys[:count]), TERMINAL]
            steps = [
                Transition(
                    states[t], keys[t][2], returns[t] - learner.gamma * later[t], states[t + 1]
                )
                for t in range(count)
            ]
            learner.learn(Episode(steps), behavior[:count])
        weighed = keys[len(keys) - len(moves) + 1 :] if moves else []
        self._guessed_a_tie |= any(len(best_actions(table.row(0, s))) > 1 for _, s, _ in weighed)
        return iter(moves)

    def _chance(self, table: Entries, t: int) -> float:
        """Give b(A|S) by the theory's behaviour policy."""
        step, form = self._steps[t], self._theory.form
        if form == "given behaviour":
            return self._trace.run.policies["behavior"][step.state][step.action] or 1.0
        epsilon = (*self._theory.epsilon.at(self._trace.moments[t]), 1.0)[0]
        row = table.row(0, step.state)
        best = best_actions(row)[: 1 if form == "first best" else None]
        policy = EpsilonGreedy(1.0 if form == "uniform" else epsilon)
        values = {action: float(action in best) for action in range(len(row))}
        return float(policy.probabilities(values)[step.action]) or 1.0
