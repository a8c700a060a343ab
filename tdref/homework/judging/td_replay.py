"""Replay a trace one update at a time, each from the submission's own table at that moment."""

from collections.abc import Iterable, Iterator
from itertools import islice, product

from tdref.homework.algorithms import DOUBLE, EXPECTED
from tdref.homework.judging.theory import BOOK, Fit, Mismatch, Rate, Theory, first_difference
from tdref.homework.judging.trace import Entries, Moment, Trace
from tdref.homework.updates import Key, Move, Oracle, Update, Values, best_actions

_MAX_BRANCHES = 48
_LONGEST_WAIT = 20
# Values this close are a tie to `np.isclose`, so code may take either as the best.
_NEAR_TIE = 1e-4


class TDReplay:
    """Follows a theory through a trace. Where the recording leaves a choice open, any may do."""

    def __init__(self, trace: Trace, theory: Theory) -> None:
        self._trace, self._theory = trace, theory
        self._steps = trace.steps_as(theory.change.steps)
        self._oracle = Oracle(trace.width)

    def fit(self) -> Fit:
        """Compare after each step. Code may update late, so steps wait until the table changes."""
        trace, fit = self._trace, Fit(self._trace, self._theory)
        table, waiting = trace.start(self._theory.default), []
        known = set(trace.initial)
        for t, seen in enumerate(trace.changes):
            waiting.append(t)
            closing = t == len(trace.steps) - 1 and (trace.complete or not fit.verified)
            if not seen and not closing:
                continue
            done = self._explained(table, waiting, seen, closing)
            if done:
                fit.verified += done if seen or fit.verified else 0
                fit.backlog = max(fit.backlog, len(seen))
            elif len(waiting) <= _LONGEST_WAIT and any(self._is_unknown(w, known) for w in waiting):
                fit.unknown += 1
            elif excuses := [w for w in waiting[-_LONGEST_WAIT:] if self._is_excused(w)]:
                fit.excused.append(trace.steps[excuses[0]])
            else:
                fit.mismatch = self._mismatch(table, waiting, seen)
                break
            waiting = waiting[done:] if done else []
            table.update(seen)
            known.update(seen)
        return fit

    def sample(self, role: str) -> Iterator[tuple[Moment, float, float]]:
        """Solve each update that can be told apart for the rate `role`; it enters linearly."""
        trace, table = self._trace, self._trace.start(self._theory.default)
        tries = [TDReplay(trace, self._theory.with_rate(role, Rate.fixed(x))) for x in (0.25, 0.75)]
        waiting: list[int] = []
        for t, seen in enumerate(trace.changes):
            waiting.append(t)
            if not seen:
                continue
            # A table that starts at random is known only once all of its entries have turned up.
            settled = not trace.starts_at_random or t > len(trace.steps) // 2
            alone = self._independent(waiting) if len(waiting) > 1 else waiting
            for one, key in product(alone if settled else (), seen):
                lines = set(zip(*(at._new_values(table, one, key) for at in tries), strict=False))
                low, high = lines.pop() if len(lines) == 1 else (0.0, 0.0)
                if abs(high - low) > 0.01 and not self._is_cut_off(one):
                    yield (
                        trace.moments[one],
                        0.25 + (seen[key] - low) / (high - low) / 2,
                        abs(high - low),
                    )
            table.update(seen)
            waiting = []

    def _independent(self, batch: list[int]) -> list[int]:
        """Give the steps of a batch whose updates no other step of it can have touched."""
        states = [self._steps[t].state for t in batch]
        return [
            t
            for position, t in enumerate(batch[:_LONGEST_WAIT])
            if states.count(states[position]) == 1
            and self._steps[t].next_state not in states[:position]
        ]

    def _new_values(self, table: Entries, t: int, key: Key) -> list[float]:
        return [one[key] for one in self._writes(table, t, key[0]) if key in one]

    def agreement(self) -> int:
        """Count the early updates that the theory explains, each taken on its own."""
        table, count = self._trace.start(self._theory.default), 0
        for t, seen in enumerate(self._trace.changes[:150]):
            count += self._explained(table, [t], seen, closing=True)
            table.update(seen)
        return count

    def _explained(
        self, table: Entries, waiting: list[int], seen: dict[Key, float], closing: bool
    ) -> int:
        """Give how many of the waiting updates make up what was seen; 0 if no number does."""
        branches: list[dict[Key, float]] = [{}]
        done = 0
        for count, t in enumerate(waiting, 1):
            grown = (due | more for due in branches for more in self._outcomes(table, due, t, seen))
            if count == len(waiting):
                fits = any(first_difference(self._trace, table, one, seen) is None for one in grown)
                return count if fits else 0 if closing else done
            branches = self._possible(table, grown, seen)
            if any(first_difference(self._trace, table, one, seen) is None for one in branches):
                done = count
            if not branches:
                break
        return 0 if closing else done

    def _possible(
        self, table: Entries, grown: Iterable[dict[Key, float]], seen: dict[Key, float]
    ) -> list[dict[Key, float]]:
        """Keep the distinct branches in which no entry that stayed as it was is due a change."""
        kept = {}
        for due in islice(grown, 20 * _MAX_BRANCHES):
            real = {key: new for key, new in due.items() if new != table[key]}
            if all(key in seen or self._trace.close(table[key], new) for key, new in real.items()):
                kept[tuple(real.items())] = real
        return list(kept.values())[:_MAX_BRANCHES]

    def _outcomes(
        self, table: Entries, due: dict[Key, float], t: int, seen: dict[Key, float]
    ) -> Iterator[dict[Key, float]]:
        table = table.with_(due)
        if self._theory.change.both_tables:
            for first, second in ((0, 1), (1, 0)):
                for one in self._writes(table, t, first):
                    for between in (table, table.with_(one)):
                        yield from (one | other for other in self._writes(between, t, second))
            return
        halves = range(len(self._trace.tables))
        for half in sorted(halves, key=lambda half: all(key[0] != half for key in seen)):
            yield from self._writes(table, t, half)

    def _writes(self, table: Entries, t: int, half: int) -> Iterator[dict[Key, float]]:
        writes = self._theory.change.writes
        for move in self._moves(table, t, half):
            yield {move.update.key: writes(move) if writes else move.new}

    def _moves(self, table: Entries, t: int, half: int) -> Iterator[Move]:
        change = self._theory.change
        for update in self._updates(table, t, half):
            # Code with another mistake may well have no terminal mask either.
            masks = (
                [update._replace(terminal=False)] if update.terminal and change is not BOOK else []
            )
            zero = not any(update.row)
            for masked in (update, *masks * zero):
                for shown in change.sees(masked) if change.sees else (masked,):
                    yield from map(self._oracle.move, self._tie_breaks(shown))

    def _updates(self, table: Entries, t: int, half: int) -> Iterator[Update]:
        trace, theory, step = self._trace, self._theory, self._steps[t]
        algorithm, form, moment = theory.algorithm, theory.form, trace.moments[t]
        key = (half, step.state, step.action if trace.width > 1 else 0)
        row = guide = table.row(half, step.next_state)
        if algorithm in DOUBLE:
            row = table.row(1 - half, step.next_state)
            if form.startswith("sum"):
                guide = tuple(map(sum, zip(row, guide, strict=True)))
        next_actions: list[int | None] = [None]
        if algorithm == "sarsa" and not step.terminated:
            next_actions = (
                [*range(trace.width)] if self._is_cut_off(t) else [self._steps[t + 1].action]
            )
        policies, rho = trace.run.policies, 1.0
        if algorithm == "off_policy_td0":
            b = policies["behavior"][step.state][step.action] if "behavior" in policies else 0
            rho = policies["policy"][step.state][step.action] / (b or 1 / trace.run.n_actions)
        chances = tuple(policies["policy"][step.next_state]) if form == "given policy" else None
        rates = theory.alpha.at(moment), theory.gamma.at(moment), theory.epsilon.at(moment)
        for alpha, gamma, epsilon, next_action in product(*rates, next_actions):
            yield Update(
                *(algorithm, step, key, table[key], step.reward, step.terminated, alpha, gamma),
                *(row, guide, table.row, next_action or 0, epsilon, chances, rho),
                rho_on_target=form == "ratio on target",
            )

    def _tie_breaks(self, update: Update) -> Iterator[Update]:
        """Give the update for each way in which a tie for the best action may be broken."""
        if update.terminal or update.algorithm not in (*DOUBLE, *EXPECTED):
            yield update
            return
        spares_greedy = self._theory.form.endswith("spares greedy")
        exact = best_actions(update.guide)
        near = best_actions(update.guide, _NEAR_TIE * max(1.0, abs(update.guide[exact[0]])))
        if not spares_greedy and (len(near) == 1 or (update.guide is update.row and near == exact)):
            yield update
            return
        for best in dict.fromkeys(map(tuple, (exact, near, *([one] for one in near)))):
            guide = tuple(float(action in best) for action in range(len(update.guide)))
            chances = _sparing(guide, update.epsilon) if spares_greedy else update.chances
            yield update._replace(guide=guide, chances=chances)

    def _is_cut_off(self, t: int) -> bool:
        step, following = self._steps[t], self._steps[t + 1 : t + 2]
        return not step.terminated and (not following or following[0].episode != step.episode)

    def _is_excused(self, t: int) -> bool:
        shared = self._steps[t].terminated and self._trace.run.purpose == "shared_terminal"
        return shared or self._is_cut_off(t)

    def _is_unknown(self, t: int, known: set[Key]) -> bool:
        trace, theory, step = self._trace, self._theory, self._steps[t]
        if trace.starts_at_random:
            states = {step.state, step.next_state} - {trace.terminal}
            if not known.issuperset(product(range(len(trace.tables)), states, range(trace.width))):
                return True
        return not all(rate.at(trace.moments[t]) for rate in (theory.alpha, theory.epsilon))

    def _mismatch(self, table: Entries, waiting: list[int], seen: dict[Key, float]) -> Mismatch:
        half = next((key[0] for key in seen), 0)
        due: dict[Key, float] = {}
        moves = []
        for t in waiting[:_LONGEST_WAIT]:
            for move in islice(self._moves(table.with_(due), t, half), 1):  # none without a rate
                moves.append((t, move))
                due[move.update.key] = move.new
        key = first_difference(self._trace, table, due, seen) or next(iter(due or seen or table))
        own = [(t, move) for t, move in moves if move.update.key == key]
        time = own[0][0] if own else waiting[-1]
        # Of code that updates a whole episode at once, the entry's last update is the one to show.
        if len(seen) > 1 and len(own) > 1 and not self._trace.changes[time]:
            return Mismatch(own[-1][0], key, table[key], seen.get(key, table[key]), [own[-1][1]])
        got = (seen if len(own) < 2 else self._trace.changes[time]).get(key, table[key])
        return Mismatch(time, key, table[key], got, [move for _, move in own[:1]])


def _sparing(best: Values, epsilon: float) -> Values:
    """Give the probabilities of a policy that explores only among the actions that are not best."""
    others = best.count(0.0)
    if not others:
        return tuple(1 / len(best) for _ in best)
    return tuple((1 - epsilon) / sum(best) if one else epsilon / others for one in best)
