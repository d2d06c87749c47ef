"""What each type of event is called, and the one line that says more about it."""

import time

from evolve.hashing import short
from evolve.lifecycle import events as ev
from evolve.lifecycle.values import Cause
from evolve.wording import counted

WORDS = {
    "approved": "began to activate",
    "rolling-back": "began a rollback",
    "restoring": "began a restore",
    "retiring": "began to retire a run",
    "installing": "began to install the loop",
    "uninstalling": "began to uninstall the loop",
    "installed": "installed the loop",
    "uninstalled": "uninstalled the loop",
    "restored": "restored the recorded spec",
    "unwound": "also rolled back",
    "withdrawn": "withdrew",
    "reproposed": "proposed afresh",
    "failed": "could not make a change",
    "abandoned": "left a change unfinished",
    "recovered": "recovered an interrupted change",
    "refused": "was refused",
    "rebuilding": "began a rebuild",
    "rebuilt": "rebuilt the output",
    "rebuild-failed": "could not rebuild the output",
    "output-recorded": "recorded the compiled output",
    "drifted": "noticed a change made outside loopyd",
    "drift-ended": "found the loop as recorded again",
    "held": "held the loop",
    "released": "released the loop",
    "kept": "made permanent",
    "trial-passed": "saw a successful trial of",
    "unlocked": "set a stale lock aside",
    "run-started": "started a run",
    "run-ended": "ended a run",
    "run-retired": "retired a run",
    "policy-set": "set a policy",
    "fixture-added": "added a fixture",
    "fixture-removed": "removed a fixture",
    "token-created": "created a token",
    "token-revoked": "revoked a token",
    "owner-token-replaced": "replaced the owner's token",
    "webhook-added": "added a webhook",
    "webhook-removed": "removed a webhook",
    "base-redacted": "redacted the base of",
    "discarded": "discarded files that no event names",
    "migrated": "upgraded the database",
}
"""They follow the actor's name. A type that is not here reads well as it is."""

CAUSES: dict[Cause, str] = {
    "trial-failed": "its trial failed",
    "expired": "its time was up",
    "rebuild-failed": "its rebuild failed",
}


def words_for(fact: ev.Fact) -> str:
    return WORDS.get(fact.type) or fact.type.replace("-", " ")


def detail_of(fact: ev.Fact) -> str:
    detail = _about_a_decision(fact) or _about_trouble(fact) or _about_a_run(fact) or _about_upkeep(fact)
    if isinstance(fact, ev.Outcome | ev.Rebuilding) and fact.changed_output:
        detail += f"; over output that was changed outside loopyd: {', '.join(fact.changed_output)}"
    return detail


def terms_of(fact: ev.Approved | ev.Activated) -> list[str]:
    """What makes an activation less than permanent."""
    terms = [f"on trial for {counted(fact.trial, 'run')}"] if fact.trial else []
    if fact.expires_at:
        terms.append(time.strftime("until %Y-%m-%d %H:%M:%S UTC", time.gmtime(fact.expires_at // 1000)))
    return terms


def _about_a_decision(fact: ev.Fact) -> str:
    match fact:
        case ev.Proposed(fatal=fatal, required=required):
            return "gates: " + (", ".join((*fatal, *required)) or "none")
        case ev.Reproposed(successor=successor):
            return f"as {successor}"
        case ev.Rejected(among=among) if among > 1:
            return f"with {counted(among - 1, 'other')}"
        case ev.Approved() | ev.Activated():
            return ", ".join((f"spec {short(fact.revision.spec_hash)}", *terms_of(fact)))
        case ev.RollingBack() | ev.RolledBack() | ev.Restored():
            cause = None if isinstance(fact, ev.Restored) else fact.cause
            back = f"back to {fact.revision.active or 'the original'}"
            return f"{back}, because {CAUSES[cause]}" if cause else back
        case ev.Reinstated(trial=int(trial)):
            return f"on trial again for {counted(trial, 'run')}"
        case ev.Retiring(retires=runs):
            return ", ".join(runs)
        case ev.Intent(revision=revision) | ev.Outcome(revision=revision):
            return f"spec {short(revision.spec_hash)}"
    return ""


def _about_trouble(fact: ev.Fact) -> str:
    match fact:
        case ev.Refusal(action=action, message=message, times=times):
            return f"{action}: {message}" + (f" ({times:,} times)" if times > 1 else "")
        case ev.Failed(cause=cause) | ev.RebuildFailed(cause=cause) | ev.Drifted(how=cause):
            return cause
        case ev.Abandoned():
            return "the source was neither the old nor the new"
        case ev.Recovered(intent=intent, result=result):
            return f"event {intent} was interrupted: {result}"
    return ""


def _about_a_run(fact: ev.Fact) -> str:
    match fact:
        case ev.Rebuilding() | ev.Rebuilt() | ev.RunStarted():
            return f"spec {short(fact.spec_hash)}"
        case ev.OutputRecorded(output=output):
            return counted(len(output), "file") if output else "it is not known to be from this source"
        case ev.RunEnded(exit_status=status):
            return f"exit status {status}"
        case ev.RunRetired(run=run) | ev.Unlocked(run=run):
            return f"run {run}"
        case ev.TrialPassed(trial=runs):
            return f"after {counted(runs, 'run')}"
    return ""


def _about_upkeep(fact: ev.Fact) -> str:
    match fact:
        case ev.PolicySet(setting=setting, value=value):
            return f"{setting}: {value}"
        case ev.TokenCreated(name=name, role=role, loops=loops):
            return f"{name} ({role}{' of ' + ', '.join(loops) if loops else ''})"
        case ev.Redacted(spec_hash=str(spec_hash)):
            return f"spec {short(spec_hash)}"
        case ev.Redacted(files=files) | ev.Discarded(files=files):
            return f"{counted(len(files), 'file')} removed"
        case ev.Migrated(migrations=migrations):
            return ", ".join(migrations)
    return getattr(fact, "name", "")
