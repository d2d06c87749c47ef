"""Conditions and templates: that they parse, and that every name in them exists."""

from collections.abc import Iterator

from evolve.spec.expressions.parser import ExpressionError, parse_condition
from evolve.spec.expressions.tree import ROOTS, Reference, references
from evolve.spec.members import KEYWORDS
from evolve.spec.model import NO_TERMINATE, LoopSpec, ReduceStep
from evolve.spec.problems import Remark
from evolve.spec.walks import Site, mapping_body, sites, steps, unused_exit_sites, writers
from evolve.spec.wording import one_of, quoted, suggestion


def expressions(spec: LoopSpec) -> Iterator[Remark]:
    for site in sites(spec):
        yield from _compile_faults(site) if site.in_hook else site_faults(spec, site)
    if spec.terminate.on_exit:
        for site in unused_exit_sites(spec.terminate.on_exit):
            yield from site_faults(spec, site)


def babysitter_bodies(spec: LoopSpec) -> Iterator[Remark]:
    if spec.target.runtime != "babysitter":
        return
    for placed in steps(spec):
        if site := mapping_body(placed.step, placed.path):
            yield from _compile_faults(site)


def _compile_faults(site: Site) -> Iterator[Remark]:
    """For a template that Loopy's validator skips: what would still break its compiler, or the output."""
    try:
        keywords = [reference.root for reference in site.references if reference.root in KEYWORDS]
    except ExpressionError as error:
        yield Remark("bad-expr", site.path, str(error), error.help)
        return
    for word in keywords:
        message = f"{quoted(word)} is reserved in JavaScript, which this is compiled to"
        yield Remark("bad-ref", site.path, message, f"start with {one_of(ROOTS)}, or quote it if it is text")


def site_faults(spec: LoopSpec, site: Site) -> Iterator[Remark]:
    try:
        found = site.references
    except ExpressionError as error:
        yield Remark("bad-expr", site.path, str(error), error.help)
        return
    own_alias = site.step.alias if site.place == "over" and isinstance(site.step, ReduceStep) else None
    for reference in found:
        if reference.root == own_alias:
            message = f"`over` mentions {quoted(reference.root)}, which is this step's own alias"
            code = "bad-alias" if own_alias in (*site.aliases, *ROOTS) else "bad-ref"
            yield Remark(code, site.path, message, "give this step another `as`, or walk something else")
        elif fault := _unknown(spec, site, reference):
            yield Remark("bad-ref", site.path, *fault)


def _unknown(spec: LoopSpec, site: Site, reference: Reference) -> tuple[str, str] | None:
    root, *members = reference.names
    if root not in ROOTS and root not in site.aliases:
        return f"{quoted(root)} is not a known name", _root_help(spec, site, root)
    if root not in ("state", "inputs"):
        return None
    if not members:
        return f"`{root}` cannot be used whole", f"name one of its members: `{root}.<name>`"
    declared, section = (spec.state.vars, "state.vars") if root == "state" else (spec.inputs, "inputs")
    if members[0] in declared:
        return None
    help = suggestion(members[0], declared, f"declare it under `{section}`")
    return f"{quoted(f'{root}.{members[0]}')} is not declared", help


def _root_help(spec: LoopSpec, site: Site, root: str) -> str:
    if root in spec.state.vars or root in spec.inputs:
        return f"write {quoted(('state.' if root in spec.state.vars else 'inputs.') + root)}"
    if root.lower() in ("true", "false", "null"):
        return f"write `{root.lower()}`"
    if root in ("undefined", "None"):
        return "test for a missing value with `!`, as in `!state.name`"
    if root.isupper():
        return (
            f"write {quoted('env.' + root)} for an environment variable, or {quoted('$' + root)} in a shell"
        )
    known = dict.fromkeys((*ROOTS, *site.aliases))
    return suggestion(root, known, f"start with {one_of(known)}, or quote it if it is text")


def reachable_exit(spec: LoopSpec) -> Iterator[Remark]:
    if spec.terminate is NO_TERMINATE:
        return
    try:
        read = references(parse_condition(spec.terminate.until))
    except ExpressionError:
        return  # reported as bad-expr
    written = {("state", writer.variable) for writer in writers(spec)}
    if not any(each.root == "iteration" or each.names[:2] in written for each in read):
        help = "test `iteration`, or a variable that a step writes with `save` or `on_done`"
        yield Remark(
            "unreachable-exit", ("terminate", "until"), "nothing in the loop changes this condition", help
        )
