"""A ratio between two runs, with its spread and its goal."""

from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Ratio:
    label: str
    above: list[float]  # one for each round
    below: list[float]
    unit: str
    at_least: float | None = None
    at_most: float | None = None
    notes: tuple[str, ...] = ()  # the quality of each run's result

    def rounds(self) -> list[float]:
        return [above / below for above, below in zip(self.above, self.below, strict=True)]

    def misses_goal(self) -> bool:
        value = median(self.rounds())
        too_low = self.at_least is not None and value < self.at_least
        return too_low or (self.at_most is not None and value > self.at_most)

    def verdict(self) -> str:
        outcome = "MISSED" if self.misses_goal() else "met"
        if self.at_least is not None:
            return f"; at least {self.at_least:g}x: {outcome}"
        return "" if self.at_most is None else f"; at most {self.at_most:g}x: {outcome}"

    def __str__(self) -> str:
        rounds = self.rounds()
        spread = f"{min(rounds):.2f} to {max(rounds):.2f}" if len(rounds) > 1 else "one round"
        medians = f"{median(self.above):.4g} / {median(self.below):.4g} {self.unit}"
        line = f"{self.label:<44} {median(rounds):7.2f}x ({spread})  {medians}{self.verdict()}"
        return "\n      ".join((line, *self.notes))
