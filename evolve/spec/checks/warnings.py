"""What is valid, but will not do what its author expects."""

from collections.abc import Iterator

from evolve.spec import harnesses
from evolve.spec.checks.references import site_faults
from evolve.spec.members import parse_save_path
from evolve.spec.model import AgentStep, HttpHook, HttpStep, LoopSpec, Request
from evolve.spec.paths import Path
from evolve.spec.problems import Remark
from evolve.spec.values import Value
from evolve.spec.walks import EXIT_PATH, HOOK_PATH, action_sites, steps, writers
from evolve.spec.wording import one_of, quoted, suggestion


def tool_lists(spec: LoopSpec) -> Iterator[Remark]:
    for placed in steps(spec):
        step = placed.step
        if not isinstance(step, AgentStep) or not step.allowed_tools:
            continue
        if spec.target.runtime != "standalone":
            cause, remedy = f"the target `{spec.target.runtime}` drops this list", "compile for `standalone`"
        elif step.harness not in harnesses.RECEIVE_TOOL_LIST:
            cause = f"the harness {quoted(step.harness)} never receives this list"
            remedy = f"use {one_of(harnesses.RECEIVE_TOOL_LIST)}"
        else:
            continue
        tools = "no tools" if step.harness == "llm" else "whatever tools its own settings allow"
        message = f"{cause}, so the agent has {tools}"
        help = f"{remedy}, or set the tools in the harness itself"
        yield Remark("tools-ignored", (*placed.path, "allowed-tools"), message, help)


def harness_limits(spec: LoopSpec) -> Iterator[Remark]:
    budget = spec.caps.budget
    for harness, path in _first_uses(spec).items():
        if harness not in harnesses.BUILT_IN:
            message = f"{quoted(harness)} is not built in: a run crashes here unless its host provides it"
            help = suggestion(harness, harnesses.BUILT_IN, f"use {one_of(harnesses.BUILT_IN)}")
            yield Remark("unknown-harness", path, message, help)
        if (budget.tokens or budget.usd) and harness not in harnesses.REPORT_USAGE:
            message = (
                f"the harness {quoted(harness)} reports no usage, so token and usd budgets never stop it"
            )
            help = f"rely on `max_iterations` and `wallclock`, or use {one_of(harnesses.REPORT_USAGE)}"
            yield Remark("budget-ignored", path, message, help)


def _first_uses(spec: LoopSpec) -> dict[str, Path]:
    uses: dict[str, Path] = {}
    for placed in steps(spec):
        if isinstance(placed.step, AgentStep):
            uses.setdefault(placed.step.harness, (*placed.path, "harness"))
    if (action := spec.terminate.on_exit) and action.kind == "agent":
        uses.setdefault(action.harness, (*EXIT_PATH, "harness"))
    return uses


def hook_templates(spec: LoopSpec) -> Iterator[Remark]:
    if spec.observe.hooks.completed is None:
        return
    for site in action_sites(spec.observe.hooks.completed, HOOK_PATH):
        for fault in site_faults(spec, site):
            if fault.code == "bad-ref":
                message = f"{fault.message}; Loopy lets a hook read any name, even a JavaScript global"
                yield Remark("unchecked-hook", fault.path, message, fault.help)


def literal_values(spec: LoopSpec) -> Iterator[Remark]:
    values = [(writer.value, writer.path) for writer in writers(spec)]
    if spec.target.runtime != "babysitter":  # It fills in the body of a request.
        values += ((request.body, (*path, "request", "body")) for request, path in _requests(spec))
    for value, path in values:
        if not isinstance(value, str) and _holds_template(value):
            message = "a list or mapping is taken literally, so the `${ }` in it is never filled in"
            yield Remark("literal-template", path, message, "write the whole value as text")


def _requests(spec: LoopSpec) -> Iterator[tuple[Request, Path]]:
    yield from ((each.step.request, each.path) for each in steps(spec) if isinstance(each.step, HttpStep))
    if (action := spec.terminate.on_exit) and action.kind == "http" and action.request:
        yield action.request, EXIT_PATH
    if isinstance(hook := spec.observe.hooks.completed, HttpHook):
        yield hook.request, HOOK_PATH


def _holds_template(value: Value) -> bool:
    if isinstance(value, dict | list):
        return any(map(_holds_template, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and "${" in value


def save_paths(spec: LoopSpec) -> Iterator[Remark]:
    for writer in writers(spec):
        if writer.how == "save" and parse_save_path(writer.value) is None:
            message = f"{quoted(writer.value)} never matches, so it always saves undefined"
            help = "write `.name` segments, each with at most one `[index]`, as in `$.items[0].id`"
            yield Remark("dead-save-path", writer.path, message, help)
