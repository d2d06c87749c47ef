"""What a spec asks of a runtime, and how well each compile target provides it."""

from enum import IntEnum

from evolve.spec.model import LoopSpec
from evolve.spec.walks import steps

TARGETS = ("standalone", "babysitter", "claude-code", "claude-native", "n8n")


class Support(IntEnum):
    UNSUPPORTED = 0
    SOFT = 1
    ENFORCED = 2


# One mark for each of TARGETS: Enforced, soft or unsupported.
_SUPPORT = {
    "journal": "EE-s-",
    "replay": "EE-ss",
    "max-iterations": "EEsss",
    "no-progress": "EEss-",
    "token-budget": "Es-s-",
    "usd-budget": "Es-s-",
    "wallclock-budget": "Es-s-",
    "breakpoints": "EEss-",
    "durable-sleep": "EEssE",
    "http-native": "E-EsE",
    "schedule-forever": "EEsss",
    "schedule-cron": "ssssE",
    "artifact-contract": "sssss",
    "completion-observer": "E----",
    "notifications": "s----",
}


def support(capability: str, target: str) -> Support:
    return Support("-sE".index(_SUPPORT[capability][TARGETS.index(target)]))


def capabilities(spec: LoopSpec) -> frozenset[str]:
    kinds = {placed.step.kind for placed in steps(spec)}
    budget = spec.caps.budget
    used = {
        "journal": True,
        "replay": True,
        "max-iterations": True,
        "no-progress": spec.caps.no_progress,
        "token-budget": budget.tokens,
        "usd-budget": budget.usd,
        "wallclock-budget": budget.wallclock,
        "breakpoints": "breakpoint" in kinds or spec.gates,
        "durable-sleep": "sleep" in kinds,
        "http-native": "http" in kinds,
        "schedule-forever": spec.schedule.mode in ("watch", "forever"),
        "schedule-cron": spec.schedule.mode == "cron",
        "artifact-contract": spec.artifacts,
        "completion-observer": spec.observe.hooks.completed,
        "notifications": spec.notify.policy != "never",
    }
    return frozenset(capability for capability, is_used in used.items() if is_used)
