"""A loop's policy. Every change is an event."""

from collections.abc import Callable

from msgspec.structs import replace

from evolve.errors import BadInput
from evolve.lifecycle import events as ev
from evolve.lifecycle.decide.building import cannot_order, is_built_by_hand
from evolve.lifecycle.values import MAX_REASON, Caller, Policy, stated
from evolve.service.home import Home
from evolve.service.inspection import inspect
from evolve.service.output import output_of
from evolve.service.protocol.session import Attempt, deciding
from evolve.wording import listed

DEFAULT = "default"
MAX_REBUILD_SECONDS = 86_400


def _rebuild(policy: Policy, value: str) -> Policy:
    return replace(policy, rebuild=None if value == DEFAULT else value)


def _rebuild_timeout(policy: Policy, value: str) -> Policy:
    if not (value.isdecimal() and 0 < int(value) <= MAX_REBUILD_SECONDS):
        raise BadInput("bad-policy", f"`rebuild-timeout` is whole seconds, from 1 to {MAX_REBUILD_SECONDS}")
    return replace(policy, rebuild_timeout=int(value))


def _second_person(policy: Policy, value: str) -> Policy:
    if value not in ("on", "off"):
        raise BadInput("bad-policy", "`second-person` is `on` or `off`")
    return replace(policy, second_person=value == "on")


SETTINGS: dict[str, Callable[[Policy, str], Policy]] = {
    "rebuild": _rebuild,
    "rebuild-timeout": _rebuild_timeout,
    "second-person": _second_person,
}


def set_policy(
    home: Home, caller: Caller, loop_id: str, setting: str, value: str, reason: str | None
) -> Policy:
    if setting not in SETTINGS:
        raise BadInput(
            "bad-policy", f"no policy is called `{setting}`", hint=f"choose from {listed(SETTINGS)}"
        )
    if setting == "rebuild" and reason is None:
        raise BadInput("blank-reason", "changing how a loop is built needs a reason", hint="give --reason")
    value = stated("value", value, MAX_REASON)
    with deciding(home, caller, Attempt("policy set", loop_id, reason)) as (session, reason):
        loop = session.open(loop_id)
        policy = SETTINGS[setting](loop.state.policy, value)
        if loop.state.order and is_built_by_hand(
            replace(loop, state=replace(loop.state, policy=policy)), output_of(loop)
        ):
            raise cannot_order(loop)
        session.append(loop_id, ev.NewEvent(ev.PolicySet(reason, setting, value, policy)))
    return policy


def of_loop(home: Home, loop_id: str) -> Policy:
    with home.database.reading() as stream:
        return inspect(home, stream, loop_id).state.policy


def shown(policy: Policy) -> dict[str, str]:
    """Each setting as `set_policy` takes it."""
    return {
        "rebuild": policy.rebuild or DEFAULT,
        "rebuild-timeout": str(policy.rebuild_timeout),
        "second-person": "on" if policy.second_person else "off",
    }
