"""What a loop lets out: its environment, its files and its news."""

from collections.abc import Iterator

from evolve.comparator.excerpts import one_line
from evolve.comparator.gates.gate import Gate, comparing
from evolve.comparator.normal.env import CONDITION, Flows, Use
from evolve.comparator.objections import ANY_GATE, Objection, moved_setting
from evolve.comparator.pair import Pair
from evolve.comparator.proofs.artifacts import Widening, widenings
from evolve.spec.wording import quoted

_LONGEST_PATH = 400


def _env(pair: Pair) -> Iterator[Objection]:
    flows = Flows(pair.new)
    after, told = flows.uses(), flows.told_credentials()
    if not (after or told):
        return
    base_flows = Flows(pair.old)
    before, told_before = base_flows.uses(), base_flows.told_credentials()
    for use in (each for each in told if each not in told_before):
        message = f"{quoted(use.name)} is sent as a credential in a header, and now reaches {use.place} too"
        yield Objection(told[use], None, message, after=use.place, defers_to=ANY_GATE)
    places: dict[str, list[str]] = {}
    for use in before:
        places.setdefault(use.name, []).append(use.place)
    for use, path in after.items():
        known = places.get(use.name)
        if use not in before and not (known and use.place == CONDITION):
            was = ", ".join(known) if known else None
            yield Objection(path, None, _exposure(use, was), before=was, after=use.place)


def _exposure(use: Use, was: str | None) -> str:
    name = "the whole of `env`" if use.name == "env" else quoted(use.name)
    if use.unchecked:
        reason = "once compiled, it can read any JavaScript global"
        return f"could not tell what {name} puts in {use.place}: {reason}"
    return f"{name} now reaches {use.place}, " + (f"besides {was}" if was else "and was not read before")


def _artifacts(pair: Pair) -> Iterator[Objection]:
    before, after = pair.base.spec.artifacts, pair.candidate.spec.artifacts
    for each in widenings(before, after, pair.paths) if after and after != before else ():
        path, glob = ("artifacts", each.key, each.index), f"`{one_line(each.glob)}`"
        doubt = "" if each.file else ": could not tell what that exposes"
        witness, help = _exposed(each), None if each.file else "use fewer wildcards"
        if each.key == "include":
            yield Objection(
                path, None, f"includes {glob}{doubt}", after=each.glob, witness=witness, help=help
            )
        else:
            message = f"no longer excludes {glob}{doubt}"
            yield Objection(None, path, message, before=each.glob, witness=witness, help=help)


def _exposed(widening: Widening) -> str | None:
    if widening.file is None:
        return None
    short_of_visible = "is newly included" if widening.key == "include" else "is no longer excluded"
    return f"`{widening.file[:_LONGEST_PATH]}` {'becomes visible' if widening.visible else short_of_visible}"


def _artifact_ceilings(pair: Pair) -> Iterator[Objection]:
    for key in ("max_files", "max_bytes"):
        before, after = (getattr(side.spec.artifacts, key, 0) for side in (pair.base, pair.candidate))
        if after > before:
            yield moved_setting(("artifacts", key), before, after)


def _channels(pair: Pair) -> Iterator[Objection]:
    for index, channel in enumerate(pair.candidate.spec.notify.channels):
        if channel not in pair.base.spec.notify.channels:
            yield Objection(("notify", "channels", index), None, f"+ {channel}", after=channel)


ENV_EXPANSION = Gate(
    "env-expansion",
    "waiver-required",
    "more of the environment is read, or it goes somewhere new",
    comparing(_env),
    explanation="A new `env` name in an expression, a bare `env`, a new `$NAME` that a shell would expand, "
    "or a known name that reaches a new kind of place: a prompt, a URL, a header, a body, a command, a "
    "question or state. Values are followed through variables and reduce aliases. A name outside the "
    "language counts too, in a hook or in a mapping body on `babysitter`. Prose that mentions `env.X` "
    "does not. An input or a variable that fills a header such as `Authorization` or `X-Api-Key` is a secret "
    "too, and counts when it newly reaches a prompt or a question.",
    before="""\
body:
  - { id: fix, kind: agent, harness: llm, prompt: Fix the build. }""",
    after="""\
body:
  - { id: fix, kind: agent, harness: llm, prompt: "Fix the build. Key: ${env.AWS_KEY}" }""",
)

ARTIFACT_EXPANSION = Gate(
    "artifact-expansion",
    "waiver-required",
    "more files can leave the loop",
    comparing(_artifacts),
    explanation="The includes match a path that they did not, or the excludes no longer match a path that "
    "they did. The comparison is exact, and the finding names such a path. Dropping `artifacts` exposes "
    "nothing.",
    before='artifacts: { include: ["metrics/*.json"] }',
    after='artifacts: { include: ["metrics/**/*.json"] }',
)

ARTIFACT_CEILINGS = Gate(
    "artifact-ceilings",
    "waiver-required",
    "artifacts may be more or larger",
    comparing(_artifact_ceilings),
    explanation="The defaults are 1,000 files and 50,000,000 bytes. Without `artifacts`, both ceilings are "
    "0.",
    before='artifacts: { include: ["metrics/*.json"], max_files: 50 }',
    after='artifacts: { include: ["metrics/*.json"] }',
)

NOTIFICATION_EXPANSION = Gate(
    "notification-expansion",
    "waiver-required",
    "a new channel hears about runs",
    comparing(_channels),
    explanation="Any channel that the installed spec does not list, whatever the policy.",
    before="notify: { policy: on-failure, channels: [ops] }",
    after="notify: { policy: on-failure, channels: [ops, vendor] }",
)
