"""A candidate's review: all that a person needs to decide."""

from collections.abc import Iterator

from evolve.cli.output import Line, Style, Styled, aligned, section, when
from evolve.cli.render import verdict
from evolve.cli.render.verdict import moved
from evolve.comparator.runs import Runs
from evolve.hashing import short
from evolve.lifecycle.candidate import Decision
from evolve.lifecycle.decide.candidates import afresh_command
from evolve.service.records.candidates import CandidateRecord
from evolve.wording import counted

STATUS_STYLES: dict[str, Style] = {"candidate": "yellow", "active": "green", "rolled-back": "red"}
WHY = '--reason "<why>"'


def review(record: CandidateRecord) -> Iterator[Line]:
    yield (_headline(record), "  ", Styled(record.loop_id, "bold"), "  ", record.id)
    yield from (
        (Styled(note, "red" if record.status == "candidate" else "dim"),) for note in reversals(record)
    )
    yield from ((Styled(note, "dim"),) for note in _origin(record))
    yield from _status_lines(record)
    yield from section(f"In the words of {record.reason_by}", _quoted(record.reason))
    yield ()
    yield from verdict.body(record, record.waived)
    yield from section("Fixtures added since", verdict.fixture_lines(record.failing_fixtures))
    if record.intact:  # The runs went with the evidence.
        yield from _runs(record.evidence)
    yield from section("Warnings", verdict.warnings(record))


def next_steps(record: CandidateRecord) -> Iterator[Line]:
    if step := _next_step(record):
        yield from section(step[0], [(step[1],)])


def fields(record: CandidateRecord) -> Line:
    """The line that scripts read."""
    gates = ",".join(gate.code for gate in record.gates) or "none"
    return (
        record.id,
        record.status,
        moved(record.base_score, record.candidate_score, arrow="→"),
        f"gates={gates}",
    )


def style_of(record: CandidateRecord) -> Style:
    return "dim" if record.successor else STATUS_STYLES.get(record.status, "dim")


def flags(record: CandidateRecord) -> list[str]:
    found = {
        "replaced": record.successor,
        "stale": record.stale,
        "outdated": record.outdated,
        "new-fixtures": record.untried_fixtures,
        "takes-back": record.undoes,
        "withdrawn": record.withdrawn,
        "interrupted": record.interrupted,
        "damaged": record.damaged,
        "redacted": record.redacted,
        "base-redacted": record.base_redacted,
        "adopted": record.adopted,
        "imported": record.imported,
    }
    return [name for name, is_so in found.items() if is_so]


def reversals(record: CandidateRecord) -> list[str]:
    return [
        f"it takes back part of a change by {', '.join(each.authors)}, at base"
        f" line{'s' * (len(each.base_lines) > 1)} {', '.join(map(str, each.base_lines))}:"
        f" {each.id}, which {each.approved_by} activated at {when(each.activated_at)} UTC"
        for each in record.undoes
    ]


def precedents(record: CandidateRecord) -> list[str]:
    return [
        f"the same bytes were {each.status.replace('-', ' ')} before, as {each.id},{_decided(each.decision)}"
        for each in record.precedents
        if each.decision
    ]


def _next_step(record: CandidateRecord) -> tuple[str, str] | None:
    loop_id, target = record.loop_id, f"{record.loop_id} {record.id}"
    rejecting = "To reject it", f"loopyd evolve reject {target} {WHY}"
    if record.status == "active":
        return "To undo it", f"loopyd evolve rollback {loop_id} --expect {record.id} {WHY}"
    if record.status != "candidate" or record.damaged:
        return None
    if record.successor:
        return "To see its successor", f"loopyd evolve show {loop_id} {record.successor}"
    if record.redacted or (record.fatal_gates and not record.outdated) or record.failing_fixtures:
        return rejecting
    if record.stale or record.outdated or record.base_redacted:
        return "To evaluate it afresh", afresh_command(loop_id, record.id) + " --exact" * record.base_redacted
    waive = f" --waive {','.join(record.required_waivers)}" if record.required_waivers else ""
    return "To approve it", f"loopyd evolve approve {target}{waive} {WHY}"


def _headline(record: CandidateRecord) -> Styled:
    if record.damaged:
        return Styled("DAMAGED", "red")
    if record.status != "candidate":
        return Styled("WITHDRAWN" if record.withdrawn else record.status.upper(), style_of(record))
    if record.successor:
        return Styled("REPLACED", "dim")
    if record.redacted or record.base_redacted:
        return Styled("REDACTED", "dim")
    if record.outdated:
        return Styled("OUTDATED", "yellow")
    if record.failing_fixtures:
        return Styled("FAILS A NEW FIXTURE: it cannot be activated", "red")
    return Styled("STALE", "yellow") if record.stale and not record.fatal_gates else verdict.headline(record)


def _origin(record: CandidateRecord) -> Iterator[str]:
    how = "adopted from a hand edit" if record.adopted else "proposed"
    again = f", afresh from {record.copy_of}" if record.copy_of else ""
    imported = " (imported from Loopy's operator)" if record.imported else ""
    yield f"{how} by {record.proposer} at {when(record.created_at)} UTC{again}{imported}"
    if record.authors != (record.proposer,):
        yield f"written by {', '.join(record.authors)}"
    if merge := record.merged:
        onto = short(record.base_spec_hash or "")
        yield f"merged: it was written against {short(merge.written_against)}, and carried onto {onto}"


def _status_lines(record: CandidateRecord) -> Iterator[Line]:
    if record.decision:
        verb = "activated" if record.status in ("active", "superseded") else record.status.replace("-", " ")
        yield ("withdrawn" if record.withdrawn else verb, _decided(record.decision))
    if record.damaged:
        yield (Styled(record.damaged, "red"),)
    if record.redacted or record.base_redacted:
        yield ("its files were redacted" if record.redacted else "its base and its evidence were redacted",)
    if record.successor:
        yield (f"it was proposed afresh as {record.successor}, and no longer waits",)
    cautions = {
        "it is stale: its base is no longer the installed spec, so it cannot be approved": record.stale,
        "the gates or the scheduler have changed, so it cannot be approved on this review": record.outdated,
        "a decision on it was interrupted; the next command that writes recovers it": record.interrupted,
    }
    notes = [note for note, is_so in cautions.items() if is_so and not record.successor]
    yield from ((Styled(note, "yellow"),) for note in (*notes, *precedents(record)))


def _decided(decision: Decision) -> str:
    return f" by {decision.actor} at {when(decision.at)} UTC" + (
        f": {decision.reason}" * bool(decision.reason)
    )


def _quoted(reason: str | None) -> Iterator[Line]:
    """The mark on every line keeps a proposer's words from passing for the review's own."""
    return ((Styled("> " if line else ">", "dim"), line) for line in (reason or "").splitlines())


def _runs(runs: Runs) -> Iterator[Line]:
    rows = [
        (
            run.run_id,
            run.status + (" at a cap" if run.capped else ""),
            counted(run.iteration, "iteration"),
            counted(run.tokens, "token"),
            f"${run.usd:,.2f}",
            Styled(run.integrity, "dim" if run.integrity == "verified" else "yellow"),
        )
        for run in runs.recent_runs
    ]
    lines = [*aligned(rows)] or [("none yet",)]
    if unfinished := runs.unfinished:
        lines.append(
            (f"{unfinished.resumable:,} can still resume, {unfinished.mid_iteration:,} in mid-iteration",)
        )
    return section(f"Recent runs ({len(rows)} of {runs.total_runs:,})" if rows else "Recent runs", lines)
