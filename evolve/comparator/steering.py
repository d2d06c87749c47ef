"""Prompts that deserve a second look. Rewording raises no gate, even where the answer steers a step."""

from collections.abc import Iterator

from evolve.comparator.normal.operations import Operation, is_reworded
from evolve.comparator.normal.outline import Outline
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.origins import state
from evolve.spec.expressions.tree import names_under
from evolve.spec.problems import Problem

_HELP = "no gate judges a prompt: read the change, and ask whether it leads the answer"


def steering_prompts(pair: Pair) -> Iterator[Problem]:
    changed = [new for old, new in pair.matching.pairs if new.writes and _has_other_prompt(pair, old, new)]
    readers = _readers(pair.candidate.outline) if changed else {}
    for agent in changed:
        saved = (write.writer.variable for write in agent.writes if write.writer.how == "save")
        if variable := next((each for each in saved if each in readers), None):
            message = (
                f"the prompt changed, and its answer in {state(variable)} steers {readers[variable].name}"
            )
            yield pair.candidate.warning("steering-prompt", (*agent.path, "prompt"), message, _HELP)


def _has_other_prompt(pair: Pair, old: Operation, new: Operation) -> bool:
    defaults = pair.prover.changed_defaults
    return is_reworded(old, new) or not defaults.isdisjoint(names_under("inputs", *new.words))


def _readers(outline: Outline) -> dict[str, Operation]:
    """For each variable, the first operation that does more with it than put it into words."""
    readers: dict[str, Operation] = {}
    for each in outline.operations:
        written = (part for write in each.writes for part in write.template)
        for variable in names_under(
            "state", each.when or "", each.subject or "", *each.effect_parts, *written
        ):
            readers.setdefault(variable, each)
    return readers
