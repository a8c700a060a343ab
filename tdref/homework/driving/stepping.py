"""tdref's own episode loop, for code that learns from steps but does not take them itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from tdref.homework.driving import supplies
from tdref.homework.driving.arguments import Binder
from tdref.homework.driving.calling import NOTHING, call, parameters
from tdref.homework.driving.faults import BadAction
from tdref.homework.driving.tables import is_array, is_number
from tdref.homework.recording import EPISODES, Step
from tdref.homework.roles import roles_of

EXPERIENCE = (
    *("state", "action", "reward", "next_state", "next_action", "done", "truncated", "rho"),
    *("transition", "episode", "episode_states", "episode_actions", "dataset", "coin"),
)
_FIVE = ("state", "action", "reward", "next_state", "done")
_EPISODE_FORMS = (
    _FIVE[:3],
    ("state", "reward"),
    _FIVE[:4],
    _FIVE,
    ("state", "reward", "next_state"),
)


class Method:
    """A function whose settings are bound once, and whose other arguments come from each step."""

    def __init__(self, function: Any, binder: Binder, left_open: tuple[str, ...] = ()) -> None:
        self.function = function
        wanted = parameters(function)
        roles = roles_of(wanted)
        if "episodes" in left_open:  # they are the data, and not a number
            roles = {n: "dataset" if role == "episodes" else role for n, role in roles.items()}
        self.fixed = binder.bind(function, (*EXPERIENCE, *left_open))
        self.names = {role: name for name, role in roles.items() if role in EXPERIENCE}
        self.end_mark = NOTHING
        if "done" not in self.names and (after := self.names.get("next_state")):
            default = None if wanted[after].default is None else NOTHING
            self.end_mark = binder.plan.usage.marks.get(after, default)

    def __call__(self, **experience: Any) -> Any:
        given = {name: experience[role] for role, name in self.names.items() if role in experience}
        return call(self.function, self.fixed | given)


@dataclass
class Pupil:
    """The parts of a learner that the loop can call. Without `act`, tdref picks the actions."""

    hear: Callable[..., Any]
    takes: Sequence[str | None]
    act: Callable[..., Any] | None = None
    # `hear` gives the next action, as an agent's `step(reward, state)` does.
    hearing_acts: bool = False
    before_episode: Sequence[Callable[[], Any]] = ()
    after_step: Sequence[Callable[[], Any]] = ()
    after_episode: Sequence[Callable[[], Any]] = ()
    # What stands for the next state when the episode is over, such as None.
    end_mark: Any = NOTHING


class Loop:
    """Runs a pupil for the probe's episodes, in the order of the book's boxes."""

    def __init__(self, binder: Binder, pupil: Pupil) -> None:
        self._trial, self._layout, self._pupil = binder.trial, binder.layout, pupil
        trial, takes = binder.trial, pupil.takes
        trial.probe.has_time_limit = "truncated" in takes
        trial.run.chooses_actions = pupil.act is not None
        trial.run.tosses_coin = "coin" not in takes
        binder.legal_actions_end &= "done" not in takes
        # Code that is told of the end in some other way must get the terminal state's own label.
        self._own_terminal = binder.legal_actions_end
        if "rho" in takes:
            trial.run.supplied_policies = True
            for role in ("policy", "behavior"):
                trial.run.policies[role] = supplies.policy_matrix(role, self._layout)

    def run(self) -> Any:
        """Give the result of the last call that learned."""
        pupil, episodes, result = self._pupil, [], None
        for _ in range(EPISODES):
            _call_all(pupil.before_episode)
            episodes.append(self._episode())
            if "episode" in pupil.takes and "reward" not in pupil.takes:
                result = pupil.hear(**self._whole(episodes[-1]))
            _call_all(pupil.after_episode)
        if "dataset" in pupil.takes:
            result = pupil.hear(dataset=[self._as_list(episode) for episode in episodes])
        return result

    def _whole(self, episode: list[dict[str, Any]]) -> dict[str, Any]:
        if "episode_states" not in self._pupil.takes:
            return {"episode": self._as_list(episode)}
        parts = {"episode_states": "state", "episode_actions": "action", "episode": "reward"}
        self._trial.doubt = "tdref guessed that the lists of an episode are of one length."
        return {role: [step[part] for step in episode] for role, part in parts.items()}

    def _as_list(self, episode: list[dict[str, Any]]) -> list[tuple[Any, ...]]:
        self._trial.guessed.append("episode")
        form = self._trial.choices.pick("episode", _EPISODE_FORMS)
        return [tuple(step[part] for part in form) for step in episode]

    def _episode(self) -> list[dict[str, Any]]:
        pupil, probe = self._pupil, self._trial.probe
        action, heard = self._choose(probe.reset()), []
        while True:
            step = probe.step(action)
            ahead = None
            if "next_action" in pupil.takes and not step.terminated:
                ahead = self._choose(step.next_state)
            heard.append(self._experience(step, ahead))
            if "reward" in pupil.takes or "transition" in pupil.takes:
                answer = pupil.hear(**heard[-1])
                if pupil.hearing_acts and not step.terminated:
                    ahead = self._number(answer)
                _call_all(pupil.after_step)
            if step.terminated or step.truncated:
                return heard
            action = self._choose(step.next_state) if ahead is None else ahead

    def _experience(self, step: Step, ahead: int | None) -> dict[str, Any]:
        states, actions, policies = (
            self._layout.states,
            self._layout.actions,
            self._trial.run.policies,
        )
        experience = {
            "state": states[step.state],
            "action": actions[step.action],
            "reward": step.reward,
            "next_state": states[-1 if step.terminated and self._own_terminal else step.next_state],
            "next_action": actions[ahead or 0],
            "done": step.terminated,
            "truncated": step.truncated,
            "coin": self._trial.rng.random() < 0.5,
        }
        if step.terminated and self._pupil.end_mark is not NOTHING:
            experience["next_state"] = self._pupil.end_mark
            if self._pupil.end_mark is None:
                experience["next_action"] = None
        if "rho" in self._pupil.takes:
            pi, b = (policies[role][step.state][step.action] for role in ("policy", "behavior"))
            experience["rho"] = pi / b
        if "transition" in self._pupil.takes:
            self._trial.guessed.append("transition")
            form = self._trial.choices.pick("transition", (_FIVE, _FIVE[:4]))
            experience["transition"] = tuple(experience[part] for part in form)
        return experience

    def _choose(self, state: int) -> int:
        trial = self._trial
        if self._pupil.act is not None:
            return self._number(self._pupil.act(state=self._layout.states[state]))
        weights = trial.run.policies.get("behavior", {state: None})[state]
        return trial.rng.choices(range(trial.run.n_actions), weights)[0]

    def _number(self, answer: Any) -> int:
        actions = self._layout.actions
        if is_array(answer) and answer.shape == (len(actions),) and is_number(answer[0]):
            return self._trial.rng.choices(range(len(actions)), answer.tolist())[0]
        number = None if answer is NOTHING else self._layout.action_number(answer)
        if number is None:
            raise BadAction(answer, actions)
        return number


def _call_all(hooks: Sequence[Callable[[], Any]]) -> None:
    for hook in hooks:
        hook()
