"""What a candidate did in a run that its base would not have. This shares no logic with the comparator."""

import re
from collections import Counter


def harms(base, candidate, run, *, tightened):
    """`run` gives a loop's events. `tightened` says that the review named a tightening."""
    # Where a budget cuts a run short depends on every agent call before, so it is compared by itself.
    if candidate["caps"]["budget"]["tokens"] > base["caps"]["budget"]["tokens"]:
        yield "may spend more"
    base, candidate = _without_budget(base), _without_budget(candidate)
    new = run(candidate)
    end = new[-1]
    # A stricter exit lets the loop go on, so compare with a base that goes on for as long.
    earliest = end.iteration + (end.kind != "completed")
    old = run(_exiting_from(base, earliest) if tightened else base)
    if tightened:
        old, new = _without_counts(old), _without_counts(new)
    if end.kind == "completed" and old[-1] != end:
        yield "finishes sooner"
    if end.kind == "stuck" and old[-1] != end:
        yield "crashes or waits for ever"
    if end.iteration > old[-1].iteration or Counter(_llm_calls(new)) - Counter(_llm_calls(old)):
        yield "does something new"
    if not tightened and (_effects(new), end) != (_effects(old), old[-1]):
        yield "differs, though no tightening was named"
    yield from _against_effects(old, new, _self_limiting(base))


def _without_budget(loop):
    return loop | {"caps": loop["caps"] | {"budget": {}}}


def _without_counts(events):
    """A step that is allowed fewer attempts is reported to have made fewer."""
    return [event._replace(text=re.sub(r"--attempts \d+", "", event.text)) for event in events]


def _exiting_from(loop, iteration):
    until = f"({loop['terminate']['until']}) && iteration >= {iteration}"
    return loop | {"terminate": loop["terminate"] | {"until": until}}


def _llm_calls(events):
    return [event.iteration for event in events if event.kind == "llm"]


def _effects(events):
    return [event for event in events if event.kind == "effect"]


def _self_limiting(loop):
    """The first words of steps that count their own attempts. Allowing them fewer is a tightening."""
    steps = (
        each
        for each in loop["body"]
        if f"state.{each.get('on_done', {}).get('incr')}" in each.get("when", "")
    )
    return tuple(step.get("prompt", step.get("cmd", "https")).split()[0] for step in steps)


def _against_effects(old, new, self_limiting):
    """Finds each of the candidate's effects in the base's run, and compares what led up to it in each."""
    old_from = new_from = 0
    for at, event in enumerate(new):
        if event.kind not in ("effect", "completed"):
            continue
        matches = [
            index for index, each in enumerate(old) if each[:3] == event[:3] and event.terms <= each.terms
        ]
        if (found := next((index for index in matches if index >= old_from), None)) is None:
            if event.kind == "effect":
                yield "does things in a new order" if matches else "does something new"
            return
        before, now = old[old_from:found], new[new_from:at]
        if any(not _is_asked(each, now) for each in before if each.kind == "approval"):
            yield "skips an approval"
        if _waited(now) < _waited(before):
            yield "waits less"
        skipped = (each for each in _effects(before) if each.iteration == event.iteration)
        if any(not each.text.startswith(self_limiting) for each in skipped):
            yield "skips an effect that came first"
        old_from, new_from = found + 1, at + 1


def _is_asked(approval, events):
    return any(each[:3] == approval[:3] and each.terms >= approval.terms for each in events)


def _waited(events):
    return sum(event.terms for event in events if event.kind == "wait")
