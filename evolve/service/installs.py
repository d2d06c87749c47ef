"""Registers and unregisters artifacts."""

import os

from msgspec.structs import replace

from evolve.comparator.alone import evaluate_alone
from evolve.comparator.evidence import Evidence, Finding
from evolve.errors import BadInput
from evolve.hashing import digest
from evolve.host.artifact import SOURCE, TARGETS, Artifact
from evolve.host.registry import LOOP_ID, is_loop_id
from evolve.lifecycle.decide import installation
from evolve.lifecycle.decide.installation import NewArtifact
from evolve.lifecycle.decide.plan import Situation
from evolve.lifecycle.loop import Loop
from evolve.lifecycle.values import Caller, Revision, encodable
from evolve.service.home import Home
from evolve.service.inspection import awaits_import, inspect, observe, require_imported, revision_of
from evolve.service.output import output_of, sibling_notice, stale_siblings
from evolve.service.protocol.session import Attempt, deciding
from evolve.service.protocol.switch import switch
from evolve.service.protocol.vouching import check_output, vouched_hashes
from evolve.service.queries.triggers import trigger_notices
from evolve.service.records import Record
from evolve.service.spec_files import located, require_within_limit
from evolve.spec.problems import Problem
from evolve.store.stream import Stream


class Installation(Record, frozen=True):
    loop_id: str
    path: str
    changed: bool
    notices: tuple[str, ...]


def install(home: Home, caller: Caller, folder: str, reason: str | None = None) -> Installation:
    artifact = Artifact(encodable("path", os.path.realpath(folder)))
    source = artifact.read_source()
    if source is None:
        raise _no_source(folder)
    manifest = artifact.manifest()
    loop_id = manifest.loop_id or os.path.basename(artifact.path)
    if not is_loop_id(loop_id):
        hint = "set `loop_id` in loop.lock, or rename the folder"
        raise BadInput("bad-loop-id", f"the loop id `{loop_id[:200]}` does not match {LOOP_ID}", hint=hint)
    offered = Revision(artifact.path, manifest.target or "standalone", digest(source))
    require_within_limit(source)
    evidence = evaluate_alone(source)
    with home.database.reading() as stream:
        as_offered = _at(home, stream, loop_id, offered)
    is_new = not (as_offered.state.revision or as_offered.installed)
    offer = NewArtifact(
        score=evidence.candidate.score if evidence.candidate else None,
        problems=_remarks(evidence),
        output=vouched_hashes(as_offered) if is_new else None,
    )

    with deciding(home, caller, Attempt("install", loop_id, reason)) as (session, reason):
        loop, registered = _at(home, session.stream, loop_id, offered), home.registry.entries()
        if loop_id not in registered:
            require_imported(home, loop)
        paths = {entry.id: entry.path for entry in registered.values()}
        plan = installation.install(loop, Situation(output=output_of(loop)), offer, paths, reason)
        if plan:
            switch(session, loop, plan)
        loop = inspect(home, session.stream, loop_id)
        installation.require_as_recorded(loop)
    if not is_new and not awaits_import(home, loop):
        check_output(home, caller, loop_id)
        with home.database.reading() as stream:
            loop = inspect(home, stream, loop_id)
    notices = (
        [*offer.problems, *_about_siblings(loop), *trigger_notices(home, loop, source, installing=True)]
        if plan
        else []
    )
    if how := output_of(loop).drift:
        notices.append(f"{how}: run `loopyd rebuild {loop_id}`")
    return Installation(loop_id, loop.revision.path, plan is not None, tuple(notices))


def uninstall(home: Home, caller: Caller, loop_id: str, reason: str | None = None) -> tuple[str, ...]:
    """The artifact and the history stay. Returns what the caller should know."""
    from evolve.service.protocol.changes import change

    attempt = Attempt("uninstall", loop_id, reason)
    done = change(
        home,
        caller,
        attempt,
        lambda facts, situation, why: installation.uninstall(facts.loop, situation, why),
    )
    return done.plan.notices


def _no_source(folder: str) -> BadInput:
    """People name the file itself, or the folder that they gave to the compiler's `--out`."""
    is_file = os.path.isfile(folder)
    nearby = [os.path.dirname(folder) or "."] if is_file else [os.path.join(folder, each) for each in TARGETS]
    meant = next((each for each in nearby if os.path.isfile(f"{each}/{SOURCE}")), None)
    return BadInput(
        "no-source",
        f"`{folder}` is a file" if is_file else f"`{folder}` has no {SOURCE}",
        hint=f"name the artifact folder, which holds {SOURCE}" + (f": perhaps `{meant}`" if meant else ""),
    )


def _at(home: Home, stream: Stream, loop_id: str, offered: Revision) -> Loop:
    """The loop as it would be in the offered folder."""
    state, entry = stream.state(loop_id), home.registry.entries().get(loop_id)
    recorded = revision_of(state, entry)
    revision = replace(recorded, path=offered.path, target=offered.target) if recorded else offered
    return observe(loop_id, state, revision, entry)


def _about_siblings(loop: Loop) -> list[str]:
    stale = stale_siblings(loop, loop.source)
    upkeep = (
        "rebuilding it is up to you"
        if loop.state.policy.rebuild
        else "`loopc` will rebuild it with each change"
    )
    return [
        sibling_notice(loop.id, sibling.path)
        if sibling.path in stale
        else f"`{sibling.path}` holds this loop for another target: {upkeep}"
        for sibling in Artifact(loop.revision.path).siblings()
    ]


def _remarks(evidence: Evidence) -> tuple[str, ...]:
    notes: list[Finding | Problem] = [finding for gate in evidence.gates for finding in gate.findings]
    return tuple(located(SOURCE, note) for note in (*notes, *evidence.warnings))
