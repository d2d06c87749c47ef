"""What each type of event is called, and the one line that says more about it."""

from evolve.hashing import short
from evolve.lifecycle import events as ev
from evolve.wording import counted

WORDS = {
    "approved": "began to activate",
    "rolling-back": "began a rollback",
    "restoring": "began a restore",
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
    "held": "held the loop",
    "released": "released the loop",
    "kept": "made permanent",
    "trial-passed": "saw the trial pass",
    "unlocked": "set a lock file aside",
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


def words_for(fact: ev.Fact) -> str:
    return WORDS.get(fact.type) or fact.type.replace("-", " ")


def detail_of(fact: ev.Fact) -> str:
    return _about_a_change(fact) or _about_upkeep(fact)


def _about_a_change(fact: ev.Fact) -> str:
    match fact:
        case ev.Proposed(fatal=fatal, required=required):
            return "gates: " + (", ".join((*fatal, *required)) or "none")
        case (
            ev.RolledBack(revision=revision)
            | ev.RollingBack(revision=revision)
            | ev.Restored(revision=revision)
        ):
            return f"back to {revision.active or 'the original'}"
        case ev.Intent(revision=revision) | ev.Outcome(revision=revision):
            return f"spec {short(revision.spec_hash)}"
        case ev.Refusal(action=action, message=message):
            return f"{action}: {message}"
        case ev.Failed(cause=cause) | ev.RebuildFailed(cause=cause):
            return cause
        case ev.Abandoned():
            return "the source was neither the old nor the new"
        case ev.Recovered(intent=intent, result=result):
            return f"event {intent} was interrupted: {result}"
        case (
            ev.Rebuilding(spec_hash=spec_hash)
            | ev.Rebuilt(spec_hash=spec_hash)
            | ev.RunStarted(spec_hash=spec_hash)
        ):
            return f"spec {short(spec_hash)}"
    return ""


def _about_upkeep(fact: ev.Fact) -> str:
    match fact:
        case ev.RunEnded(exit_status=status):
            return f"exit status {status}"
        case ev.Rejected(among=among) if among > 1:
            return f"with {counted(among - 1, 'other')}"
        case ev.Reproposed(successor=successor):
            return f"as {successor}"
        case ev.PolicySet(setting=setting, value=value):
            return f"{setting}: {value}"
        case ev.TokenCreated(name=name, role=role):
            return f"{name} ({role})"
        case ev.Redacted(files=files) | ev.Discarded(files=files):
            return f"{counted(len(files), 'file')} removed" if files else ""
        case ev.Migrated(migrations=migrations):
            return ", ".join(migrations)
    return getattr(fact, "name", "")
