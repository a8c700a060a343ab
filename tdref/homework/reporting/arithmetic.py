"""The first wrong update, worked out with the numbers filled in."""

from tdref.homework.algorithms import DOUBLE, MONTE_CARLO
from tdref.homework.judging.theory import Fit, Mismatch
from tdref.homework.updates import Key, Move, Update

_AHEAD = {
    "td0": "V(S′)",
    "off_policy_td0": "V(S′)",
    "sarsa": "Q(S′, A′)",
    "q_learning": "max Q(S′, ·)",
    "expected_sarsa": "Σ π(a|S′) Q(S′, a)",
    "double_q_learning": "{other}(S′, argmax {own}(S′, ·))",
    "double_expected_sarsa": "Σ π(a|S′) {other}(S′, a), with π from {own}",
}
_SHOWN_MOVES = 4


def worked_example(fit: Fit) -> list[str]:
    """Give the lines that show the step, the book's arithmetic and the submission's number."""
    return _Example(fit, fit.mismatch).lines() if fit.mismatch else []


class _Example:
    def __init__(self, fit: Fit, mismatch: Mismatch) -> None:
        self._fit, self._trace, self._mismatch = fit, fit.trace, mismatch
        self._states, self._actions = fit.trace.run.state_names, fit.trace.run.action_names
        due = mismatch.moves[-1].new if mismatch.moves else mismatch.before
        self._digits = next(
            (d for d in range(6, 17) if f"{due:.{d}g}" != f"{mismatch.got:.{d}g}"), 6
        )

    def lines(self) -> list[str]:
        mismatch, moment = self._mismatch, self._trace.moments[self._mismatch.time]
        entry, got = self._entry(mismatch.key), self._number(mismatch.got)
        if self._fit.theory.algorithm in MONTE_CARLO:
            lines = [
                f"The first wrong value comes in episode {moment.episode + 1}:",
                *self._episode(),
            ]
        else:
            where = f"step {moment.tick + 1} of episode {moment.episode + 1}"
            lines = [f"The first wrong update is at {where}:", *self._transition()]
        if not mismatch.moves:
            lines.append(f"  The book:  {entry} stays at {self._number(mismatch.before)}")
        unchanged = " (unchanged)" if mismatch.got == mismatch.before else ""
        return [*lines, f"  Your code: {entry} = {got}{unchanged}", *self._strays()]

    def _number(self, value: float) -> str:
        return f"{value + 0.0:.{self._digits}g}"

    def _term(self, value: float) -> str:
        return f"({self._number(value)})" if value < 0 else self._number(value)

    def _entry(self, key: Key) -> str:
        half, state, action = key
        if self._trace.width == 1:
            return f"V({self._states[state]})"
        name = self._trace.tables[half].name if len(self._trace.tables) > 1 else "Q"
        return f"{name}({self._states[state]}, {self._actions[action]})"

    def _strays(self) -> list[str]:
        """Show what the code changed at that step instead, or as well."""
        if self._fit.theory.algorithm in MONTE_CARLO:
            return []
        seen = self._trace.changes[self._mismatch.time].items()
        others = [
            f"{self._entry(k)} = {self._number(v)}" for k, v in seen if k != self._mismatch.key
        ]
        return [f"             and it set {', '.join(others[:3])}"] if others else []

    def _transition(self) -> list[str]:
        step = self._trace.steps[self._mismatch.time]
        to = "terminal" if step.terminated else self._states[step.next_state]
        line = f"  S = {self._states[step.state]}, A = {self._actions[step.action]}, "
        line += f"R = {self._number(step.reward)}, S′ = {to}"
        if not self._mismatch.moves:
            return [line]
        move = self._mismatch.moves[0]
        update = move.update
        if update.algorithm == "sarsa" and not step.terminated:
            line += f", A′ = {self._actions[update.next_action or 0]}"
        rates = f"  α = {update.alpha:.6g}, γ = {update.gamma:.6g}"
        rates += f", ε = {update.epsilon:.6g}" if "expected" in update.algorithm else ""
        rates += f", ρ = π/b = {update.rho:.6g}" if update.algorithm == "off_policy_td0" else ""
        return [line, rates, *self._ahead(move), *self._book(move)]

    def _ahead(self, move: Move) -> list[str]:
        update = move.update
        if update.terminal:
            return ["  The episode has ended, so the next value is 0."]
        names = [table.name for table in self._trace.tables]
        own, other = names[update.key[0]], names[update.key[0] - 1]
        rule = _AHEAD[update.algorithm].format(own=own, other=other)
        value = update.row[0] if self._trace.width == 1 else move.ahead
        return [
            *self._rows(update, names),
            f"  The next value is {rule} = {self._number(round(value, 12))}",
        ]

    def _rows(self, update: Update, names: list[str]) -> list[str]:
        if self._trace.width == 1:
            return []
        names = names if update.algorithm in DOUBLE else ["Q"]
        rows = (update.rows(half, update.step.next_state) for half in range(len(names)))
        return [
            f"  {name}(S′, ·) = [{', '.join(map(self._number, row))}]"
            for name, row in zip(names, rows, strict=True)
        ]

    def _book(self, move: Move) -> list[str]:
        update, entry = move.update, self._entry(move.update.key)
        old, new = self._term(move.old), self._number(move.new)
        ahead = 0.0 if update.terminal else update.row[0] if self._trace.width == 1 else move.ahead
        rule, target = "R + γ × next", f"{self._number(update.reward)} + {update.gamma:.6g} × "
        target += self._term(round(ahead, 12))
        step, size = "α", f"{update.alpha:.6g}"
        if update.rho_on_target:
            rule, target = f"ρ × ({rule})", f"{update.rho:.6g} × ({target})"
        elif update.algorithm == "off_policy_td0":
            step, size = "α × ρ", f"{size} × {update.rho:.6g}"
        numbers = f"{self._number(move.old)} + {size} × ({target} − {old}) = {new}"
        return [
            f"  The book:  {entry} = old + {step} × ({rule} − old)",
            f"             {' ' * len(entry)} = {numbers}",
        ]

    def _episode(self) -> list[str]:
        trace, mismatch = self._trace, self._mismatch
        episode = next(one for one in trace.episodes if mismatch.time in one)
        lines = [
            f"  t = {tick}: S = {self._states[step.state]}, A = {self._actions[step.action]}, "
            f"R = {self._number(step.reward)}"
            for tick, step in enumerate(trace.steps[episode.start : episode.stop])
        ]
        theory = self._fit.theory
        how = (
            "sample average" if theory.alpha.kind == "average" else f"α = {theory.alpha.first:.6g}"
        )
        how = "step W/C" if theory.algorithm.startswith("off") else f"{theory.form}, {how}"
        lines.append(f"  γ = {theory.gamma.first:.6g}; {how}")
        if len(mismatch.moves) > _SHOWN_MOVES:
            lines.append(f"  After {len(mismatch.moves) - _SHOWN_MOVES} earlier returns:")
        for move in mismatch.moves[-_SHOWN_MOVES:]:
            lines += [
                f"  The return G = {self._return(move)}",
                f"  The book:  {self._entry(move.update.key)} = old + step × (G − old) = "
                f"{self._number(move.old)} + {move.alpha:.6g} × ({self._number(move.reward)} − "
                f"{self._term(move.old)}) = {self._number(move.new)}",
            ]
        return lines

    def _return(self, move: Move) -> str:
        steps = [one for one in self._trace.steps if one.episode == move.update.step.episode]
        tick = next(t for t, one in enumerate(steps) if one is move.update.step)
        shown = steps[0].episode == self._trace.steps[self._mismatch.time].episode
        earlier = "" if shown else f" of episode {steps[0].episode + 1}"
        powers = ("", "γ × ", "γ² × ", "γ³ × ")
        terms = [
            power + self._term(s.reward) for power, s in zip(powers, steps[tick:], strict=False)
        ]
        more = " + …" if len(steps) - tick > len(powers) else ""
        total = f" = {self._number(move.reward)}" if len(terms) > 1 else ""
        return f"{' + '.join(terms)}{more}{total}, from t = {tick}{earlier}"
