"""The controls that run Python in the browser, or a note that this build cannot."""

from collections.abc import Mapping

from tdref.envs.racetrack_grid import shipped_tracks
from tdref_site.assets import why_no_pyodide

METHODS = {
    "q_learning": "Q-learning",
    "sarsa": "Sarsa",
    "expected_sarsa": "Expected Sarsa",
    "double_q_learning": "Double Q-learning",
    "n_step_sarsa": "4-step Sarsa",
    "off_policy_mc_control": "Off-policy Monte Carlo (no α)",
}


def unless_missing(controls: str) -> str:
    reason = why_no_pyodide()
    if reason is None:
        return controls
    return (
        '<p class="no-runtime">This copy of the site cannot run Python: it was built without '
        f"Pyodide, because {reason}.</p>"
    )


def live_bar() -> str:
    """examples.js puts the buttons in."""
    return unless_missing('<div class="live-bar"></div>')


def menu(label: str, name: str, choices: Mapping[str, str]) -> str:
    options = "".join(f'<option value="{key}">{title}</option>' for key, title in choices.items())
    return f'<label>{label}<select name="{name}">{options}</select></label>'


def slider(label: str, name: str, low: float, high: float, value: float) -> str:
    return (
        f'<label for="{name}">{label} = <output></output><input type="range" id="{name}" '
        f'min="{low}" max="{high}" step="0.01" value="{value}"></label>'
    )


def playground() -> str:
    """playground.js brings the form to life."""
    tasks = {"cliff": "The cliff"} | {name: f"Racetrack: {name}" for name in shipped_tracks()}
    return unless_missing(f"""<form class="playground" hidden>
<div class="settings">
{menu("Task", "task", tasks)}
{menu("Method", "algorithm", METHODS)}
{slider("Step size α", "alpha", 0.01, 1, 0.3)}
{slider("Exploring ε", "epsilon", 0, 1, 0.1)}
</div>
<div class="buttons">
<button type="button" name="train">Train</button>
<button type="button" name="once">One episode</button>
<button type="button" name="restart">Start again</button>
</div>
<canvas role="img" aria-label="The best value in each cell, and the greedy path" hidden></canvas>
<p class="report">Nothing learned yet. Press Train.</p>
</form>""")
