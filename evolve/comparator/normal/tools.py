"""The tools that an agent step may use."""

import re
from collections.abc import Iterator

from evolve.analysis.conditions.allowance import Exhausted
from evolve.comparator.globs import GlobSet, PathSearch
from evolve.comparator.normal.compilers import Compiler
from evolve.comparator.normal.operations import Operation
from evolve.spec.harnesses import RECEIVE_TOOL_LIST
from evolve.spec.model import AgentStep

_WITHOUT_TOOLS = ("llm", "internal")
_TAKE_PATHS = ("Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "Glob", "Grep")
_MOST_SCOPES_COMPARED = 100


def listed_tools(entries: tuple[str, ...]) -> tuple[str, ...]:
    """The harness gets the entries joined by commas, and splits them at commas and spaces outside `( )`."""
    return tuple(dict.fromkeys(re.findall(r"(?>(?:[^\s,(]++|\([^)]*+\)?)+)", ",".join(entries))))


def granted_tools(agent: Operation, compiler: Compiler) -> tuple[str, ...] | None:
    """What it may use without asking. The list grants, so an absent one gives none. None is any tool."""
    if not compiler.limits_tools:
        return None
    if agent.harness in RECEIVE_TOOL_LIST:
        return own_list(agent)
    return () if agent.harness in _WITHOUT_TOOLS else None


def own_list(agent: Operation) -> tuple[str, ...]:
    return listed_tools(agent.source.allowed_tools) if isinstance(agent.source, AgentStep) else ()


def has_tools(agent: Operation, compiler: Compiler) -> bool:
    """Even with no list, a coding agent reads files and has what its own settings allow."""
    return not (compiler.limits_tools and agent.harness in _WITHOUT_TOOLS)


def gained(before: tuple[str, ...], after: tuple[str, ...], paths: PathSearch) -> Iterator[str]:
    """The tools in `after` that nothing in `before` can be shown to cover."""
    had = set(before)
    scopes: dict[str, list[str]] = {}
    for name, scope in map(_parts, before):
        if scope is None:
            had.add(name)
        else:
            scopes.setdefault(name, []).append(scope)
    for tool in after:
        name, scope = _parts(tool)
        narrower = (
            _covers(name, old, scope, paths) for old in scopes.get(name, [])[:_MOST_SCOPES_COMPARED] if scope
        )
        covered = not had.isdisjoint((name, *_servers(name))) or any(narrower)
        # A harness that splits at every comma would find other tools inside a scope.
        if tool not in had and ("," in tool or not covered):
            yield tool


def _parts(tool: str) -> tuple[str, str | None]:
    """A name and its scope, where None is all of the tool."""
    match = re.fullmatch(r"([^(]+)\((.+)\)", tool, re.DOTALL)
    if not match:
        return tool, None
    return match[1], None if tool == "Bash(*)" else match[2]


def _servers(name: str) -> tuple[str, ...]:
    """`mcp__github` and `mcp__github__*` stand for all the tools of that server."""
    prefix, *rest = name.split("__")
    return (f"mcp__{rest[0]}", f"mcp__{rest[0]}__*") if prefix == "mcp" and len(rest) > 1 else ()


def _covers(name: str, old: str, new: str, paths: PathSearch) -> bool:
    if name == "Bash" and old.endswith("*"):
        return _start(new).startswith(_start(old)) and not re.search(r"[;&|<>`$\n]", new)
    if name not in _TAKE_PATHS or ".." in new or re.search(r"[\[{!\\]", old + new):
        return False
    (old_root, old_glob), (new_root, new_glob) = _rooted(old), _rooted(new)
    try:
        return old_root == new_root and paths.find(new_glob, GlobSet([old_glob])) is None
    except Exhausted:
        return False


def _start(scope: str) -> str:
    """How the commands in a scope start. `git:*` and `git *` end at a word, and `git*` does not."""
    if scope.endswith((":*", " *")):
        return f"{scope[:-2]} "
    return scope[:-1] if scope.endswith("*") else f"{scope} "


def _rooted(scope: str) -> tuple[str, str]:
    """Where a path starts, and the glob from there. One without a folder matches at any depth."""
    for root in ("//", "~/", "/", "./"):
        if scope.startswith(root):
            scope = scope.removeprefix(root)
            break
    else:
        root, scope = "./", scope if "/" in scope.rstrip("/") else f"**/{scope}"
    return root, f"{scope}**" if scope.endswith("/") or not scope else scope
