"""The choices of action in a run, each with the values that it was made from."""

from typing import NamedTuple

from tdref.homework.algorithms import MONTE_CARLO
from tdref.homework.judging.theory import Fit
from tdref.homework.updates import Values, best_actions

# A lead smaller than this may be a tie to the code.
_CLEAR_LEAD = 1e-3


class Decision(NamedTuple):
    """One choice where a single action was clearly best. `rivals` are what wrong rules pick."""

    time: int
    state: int
    action: int
    greedy: int
    row: Values
    opens_episode: bool
    rivals: dict[tuple[str, str], int]

    @property
    def explores(self) -> bool:
        """Whether the action was not the greedy one."""
        return self.action != self.greedy


def decisions(fit: Fit) -> list[Decision]:
    """Give the choices whose greedy action is the same before and after the previous update."""
    trace, by_episode = fit.trace, fit.theory.algorithm in MONTE_CARLO
    table, halves = trace.start(fit.theory.default), range(len(trace.tables))
    known, found = set(trace.initial), []
    updated: set[int] = set()

    def values(state: int) -> Values:
        return tuple(map(sum, zip(*(table.row(half, state) for half in halves), strict=True)))

    before = {state: values(state) for state in range(trace.run.n_states)}
    for episode in trace.episodes:
        for t in episode:
            step, previous, opens = trace.steps[t], trace.steps[t - 1], t == episode[0]
            row = values(step.state)
            best = best_actions(row, _CLEAR_LEAD * max(1.0, abs(max(row))))
            # Monte Carlo may start with any action, and with any policy in a state that is new.
            settled = (
                step.state in updated and not opens if by_episode else previous.state != step.state
            )
            unseen = trace.starts_at_random and (0, step.state, step.action) not in known
            if len(best) == 1 and settled and not unseen:
                rows = {
                    ("greedy-picks-worst", "worst"): tuple(-value for value in row),
                    ("greedy-for-wrong-state", "first"): values(trace.steps[episode[0]].state),
                    ("greedy-for-wrong-state", "fixed"): values(0),
                }
                if not opens:
                    rows["greedy-for-wrong-state", "previous"] = values(previous.state)
                    rows["greedy-for-wrong-state", "previous, earlier"] = before[previous.state]
                for half in halves if len(halves) > 1 else ():
                    rows["double-acts-on-one-table", str(half)] = table.row(half, step.state)
                rivals = {name: one.index(max(one)) for name, one in rows.items()}
                found.append(
                    Decision(trace.times[t], step.state, step.action, best[0], row, opens, rivals)
                )
            before[step.state] = row
            table.update(trace.changes[t])
            known.update(trace.changes[t])
            updated.update(state for _, state, _ in trace.changes[t])
    return found
