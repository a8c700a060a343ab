"""The library, running in the page."""

import re

import pytest

import tdref

pytestmark = pytest.mark.site

EXAMPLES = """() => [...document.querySelectorAll(".live")].map((listing) => [
    listing.querySelector("code").textContent,
    listing.nextElementSibling.nextElementSibling.querySelector("code").textContent,
])"""
RUN = """async (code) => (await import("./assets/python.js")).call("examples", "run", code)"""


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).first.click()


def run(tab, code):
    tab.get_by_label("Python code").first.fill(code)
    press(tab, "Run")
    tab.get_by_text("Ran in your browser.").wait_for()
    return tab.locator(".output code").first.inner_text()


def test_an_edited_example_gives_the_librarys_number(tab):
    env = tdref.envs.CliffWalking()
    learner = tdref.DoubleQLearning(env.actions, alpha=0.37, gamma=0.93)
    tdref.train(learner, env, steps=3000, seed=5)
    tab.goto(".")
    press(tab, "Edit")
    output = run(
        tab,
        "import sys, tdref\n"
        "env = tdref.envs.CliffWalking()\n"
        "learner = tdref.DoubleQLearning(env.actions, alpha=0.37, gamma=0.93)\n"
        "tdref.train(learner, env, steps=3000, seed=5)\n"
        "print(sys.platform, learner.q[env.start].max)",
    )
    assert output.split() == ["emscripten", repr(learner.q[env.start].max)]


def test_every_example_prints_in_the_browser_what_its_page_shows(tab, site, paths):
    examples = []
    for path in paths:
        if "live-bar" in (site / path / "index.html").read_text(encoding="utf-8"):
            tab.goto(path or ".")
            examples += tab.evaluate(EXAMPLES)
    assert len(examples) > 40
    tab.goto(".")
    for code, shown in examples:
        assert tab.evaluate(RUN, code) == shown, code


def test_errors_show_as_text_and_a_loop_can_be_stopped(tab):
    tab.goto(".")
    shown = tab.locator(".output code").first.text_content()
    press(tab, "Edit")
    output = run(tab, "print('<b>before</b>')\n1 / 0")
    assert re.fullmatch(r"<b>before</b>\n.*line 2.*ZeroDivisionError.*", output, re.DOTALL)

    output = run(tab, "import tdref\ntdref.TD0(alpha=2, gamma=1)")
    assert re.findall(r'File "(.*)"', output) == ["<example>"]
    assert "ValueError: alpha must be in" in output

    tab.get_by_label("Python code").fill("while True: pass")
    press(tab, "Run")
    press(tab, "Stop")
    tab.get_by_text("Stopped.").wait_for()
    assert run(tab, "print(6 * 7)").strip() == "42"

    press(tab, "Reset")
    assert tab.locator(".output code").first.text_content() == shown


def test_the_playground_learns_the_cliff_and_a_racetrack(tab):
    tab.goto("playground/")
    report, canvas = tab.locator(".report"), tab.locator("canvas")
    press(tab, "One episode")
    report.get_by_text("Episodes: 1,").wait_for()
    untrained = canvas.evaluate("(canvas) => canvas.toDataURL()")
    press(tab, "Train")
    report.get_by_text("Greedy path: 13 steps").wait_for()
    assert canvas.evaluate("(canvas) => canvas.toDataURL()") != untrained

    press(tab, "Pause")
    tab.get_by_label("Task").select_option("track1")
    report.get_by_text("Nothing learned yet").wait_for()
    press(tab, "Train")
    report.get_by_text(re.compile(r"Greedy path: 1\d steps")).wait_for()


def test_the_playground_runs_every_method_on_both_kinds_of_task(tab):
    tab.goto("playground/")
    methods = tab.get_by_label("Method")
    for task in "cliff", "book-left":
        tab.get_by_label("Task").select_option(task)
        for index in range(methods.locator("option").count()):
            methods.select_option(index=index)
            press(tab, "One episode")
            tab.locator(".report").get_by_text("Episodes: 1,").wait_for()
