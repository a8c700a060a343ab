"""The report on one function, class or script."""

from textwrap import fill

from tdref.homework.algorithms import TITLES
from tdref.homework.catalogue import MISTAKES, WARNINGS, Mistake
from tdref.homework.judging.finding import Finding
from tdref.homework.recording import Hints, Subject
from tdref.homework.reporting.arithmetic import worked_example
from tdref.homework.results import Result

_WIDTH = 96
_PAGES = {
    "td0": "td0",
    "off_policy_td0": "off-policy-td",
    "mc_prediction": "monte-carlo",
    "mc_control": "monte-carlo",
    "off_policy_mc_control": "off-policy-monte-carlo",
    "sarsa": "sarsa",
    "q_learning": "q-learning",
    "expected_sarsa": "expected-sarsa",
    "double_q_learning": "double-learning",
    "double_expected_sarsa": "double-learning",
}
_SETTINGS = {
    "td0": "policy, alpha, gamma",
    "off_policy_td0": "policy, behavior_policy, alpha, gamma",
    "mc_prediction": "policy, gamma",
    "mc_control": "gamma, epsilon",
    "off_policy_mc_control": "behavior_policy, gamma",
}


def report(file: str, subject: Subject, finding: Finding, hints: Hints, strict: bool) -> Result:
    """Turn a finding into a result; with `strict`, a warning fails it."""
    mistakes = tuple(one for one in finding.mistakes if one in MISTAKES)
    warnings = tuple(dict.fromkeys(finding.warnings))
    verdict = "fail" if strict and warnings and finding.verdict == "pass" else finding.verdict
    parts = [_headline(subject, finding), _wrapped(finding.grounds)]
    if finding.verdict == "fail":
        parts += _explanation(finding, mistakes, hints)
    if hints.left_out:
        note = (
            "These lines raised on tdref's small task, and were left out, as no update needs them:"
        )
        parts.append("\n  ".join([note, *hints.left_out]))
    parts += [_entry("Warning", WARNINGS[one]) for one in warnings]
    if verdict != finding.verdict:
        parts.append("This check is strict, so a warning fails it.")
    if finding.adapter_helps:
        parts.append(_adapter(subject, finding.algorithm))
    message = "\n\n".join(part for part in parts if part)
    return Result(
        file, subject.name, finding.algorithm, verdict, mistakes, warnings, message, subject.line
    )


def _wrapped(text: str) -> str:
    """Wrap prose, and leave quoted code, which is indented, as it is."""
    lines = text.split("\n")
    return "\n".join(line if line.startswith(" ") else _fill(line) for line in lines)


def _fill(text: str) -> str:
    return fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False)


def _headline(subject: Subject, finding: Finding) -> str:
    title = TITLES.get(finding.algorithm or "")
    if finding.verdict == "unchecked":
        says = f"could not be checked as {title}" if title else "could not be checked"
    elif finding.verdict == "pass":
        says = f"is {title}"
    elif "not-implemented" in finding.mistakes:
        says = "is not written yet"
    elif {"crashes", "never-finishes"} & set(finding.mistakes):
        says = "does not run to its end"
    else:
        says = f"is not {title}" if title else "is not one of the book's algorithms"
    if subject.line is None:
        return f"{subject.place} {f'does not hold {title}' if finding.verdict == 'fail' else says}."
    name = f"`{subject.name}`" if subject.name else "The script"
    return f"{name} ({subject.place}) {says}."


def _explanation(finding: Finding, mistakes: tuple[str, ...], hints: Hints) -> list[str]:
    example = worked_example(finding.fit) if finding.fit else []
    parts = ["\n".join(example)]
    label = "The likely mistake" if len(mistakes) == 1 else "A possible mistake"
    label = label if finding.fit else "The problem"
    parts += [_entry(label, MISTAKES[one]) for one in mistakes]
    if not mistakes:
        page = _PAGES[finding.algorithm or "td0"] if example else "policies"
        advice = "Work through the numbers above with your code beside them. " if example else ""
        parts.append(_fill(f"No known mistake fits. {advice}See docs/notes/{page}.md."))
    if example and 0 < len(hints.update_lines) <= 4:
        parts.append("\n  ".join(["The table is updated here:", *hints.update_lines]))
    return parts


def _entry(label: str, mistake: Mistake) -> str:
    text = _fill(f"{label} ({mistake.id}): {mistake.summary} {mistake.explanation}")
    return f"{text}\nSee docs/{mistake.page}."


def _adapter(subject: Subject, algorithm: str | None) -> str:
    name = algorithm or "q_learning"
    settings = _SETTINGS.get(name, "alpha, gamma, epsilon")
    return (
        "An adapter of a few lines lets tdref run it (see docs/manual/how-checking-works.md):\n"
        f"  def {name}(submission, env, episodes, {settings}):\n"
        "      # Train on env, which has Gymnasium's API, and return the table.\n"
        f"      return submission.{subject.name or 'train'}(...)"
    )
