"""Holds what Leaseline said against what a drill did."""

import statistics
from dataclasses import dataclass, field

from ..api import Json
from .scene import Cause, Truth

_RATE_TOLERANCE = 0.1
_SOON_ENOUGH_SECONDS = 20


@dataclass
class Score:
    name: str
    is_control: bool
    right: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    unknown: int = 0
    # For each right cause, the seconds until `record` printed it; infinite if it never did.
    delays: list[float] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [f"{cause} after {delay:.0f} s" for cause, delay in zip(self.right, self.delays)]
        parts += [f"MISSED {cause}" for cause in self.missed] + [f"WRONG {cause}" for cause in self.wrong]
        parts += [f"{self.unknown} of unknown cause"] if self.unknown else []
        return f"{self.name:42} {'; '.join(parts) or 'quiet'}"


def _has_rate(answer: Json, cause: Cause) -> bool:
    return cause.rate is None or bool(abs(answer["ratePerSecond"] - cause.rate) <= _RATE_TOLERANCE * cause.rate)


def score(name: str, truth: Truth, summary: Json, told: list[tuple[float, str]]) -> Score:
    """A cause is right if the summary has it exactly once, with its target. `told` is what `record` printed."""
    answers = [*summary["bottlenecks"], *(incident["cause"] for incident in summary["incidents"])]
    result = Score(name, is_control=not truth.causes)
    for cause in truth.causes:
        found = [each for each in answers if (each["id"], each["target"]) == (cause.id, cause.target)]
        answers = [each for each in answers if each not in found]
        if len(found) == 1 and _has_rate(found[0], cause):
            result.right.append(f"{cause.id} on {cause.target}")
            first = min((at for at, said in told if said == cause.id), default=float("inf"))
            result.delays.append(max(0.0, first - cause.shows_at))
        else:
            result.missed.append(f"{cause.id} on {cause.target}")
    harmless = [] if result.is_control else ["unknown"]
    result.unknown = sum(each["id"] == "unknown" for each in answers)
    result.wrong = [f"{each['id']} on {each['target']}" for each in answers if each["id"] not in harmless]
    harmless += [*truth.parts, *(cause.id for cause in truth.causes), *(each["id"] for each in answers)]
    result.wrong += [f"{said}, live" for _, said in told if said not in harmless]
    return result


def table_of(scores: list[Score]) -> tuple[str, bool]:
    """The scorecard, and whether it meets all its targets."""
    right = sum(len(each.right) for each in scores)
    caused = right + sum(len(each.missed) for each in scores)
    wrong = sum(len(each.wrong) for each in scores if not each.is_control)
    controls = [each for each in scores if each.is_control]
    alarms = sum(len(each.wrong) for each in controls)
    delays = [delay for each in scores for delay in each.delays] or [0.0]
    late = sum(delay > _SOON_ENOUGH_SECONDS for delay in delays)
    rows = [
        ("The right cause and target", f"{right} of {caused}", "at least 90%", right >= 0.9 * caused),
        ("A wrong cause", str(wrong), "0", wrong == 0),
        ("An alarm in a healthy control", f"{alarms} in {len(controls)} runs", "0", alarms == 0),
        ("Time until the right cause shows", f"median {statistics.median(delays):.0f} s, at most {max(delays):.0f} s, "
         f"{late} late", f"{_SOON_ENOUGH_SECONDS} s", late == 0),
    ]
    return ("\n".join(f"{title:34} {value:36} target {target:14} {'met' if met else 'MISSED'}"
                      for title, value, target, met in rows), all(row[3] for row in rows))
