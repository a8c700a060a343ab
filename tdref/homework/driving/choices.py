"""Where a name leaves the form of an argument open, the forms are tried until one runs."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Choices:
    """One answer to each open question. An unanswered one gets its first option."""

    def __init__(self, answers: dict[str, int]) -> None:
        self.answers = answers
        self.asked: dict[str, int] = {}

    def pick(self, question: str, options: Sequence[T]) -> T:
        """Give the option chosen for this question."""
        self.asked[question] = len(options)
        return options[min(self.answers.get(question, 0), len(options) - 1)]

    def neighbours(self) -> list[dict[str, int]]:
        """Give the answers that differ from these on one more question, the latest asked first."""
        return [
            {**self.answers, question: option}
            for question, count in reversed(self.asked.items())
            if question not in self.answers
            for option in range(1, count)
        ]
