"""A candidate's review: all that a person needs to decide."""

from collections.abc import Iterator

from evolve.cli.output import Line, Style, Styled, aligned, section, when
from evolve.cli.render import verdict
from evolve.cli.render.verdict import moved
from evolve.comparator.runs import Runs
from evolve.service.records.candidates import CandidateRecord, Decision
from evolve.wording import counted

STATUS_STYLES: dict[str, Style] = {"candidate": "yellow", "active": "green", "rolled-back": "red"}


def review(record: CandidateRecord) -> Iterator[Line]:
    waived = record.decision.waivers if record.decision else ()
    yield (_headline(record), "  ", Styled(record.loop_id, "bold"), "  ", record.id)
    yield (Styled(_origin(record), "dim"),)
    yield from _standing(record)
    yield ()
    yield from verdict.body(record, waived)
    yield from _runs(record.evidence)
    yield from section("Warnings", verdict.warnings(record))


def next_steps(record: CandidateRecord) -> Iterator[Line]:
    target = f"{record.loop_id} {record.id}"
    if record.status != "candidate" or record.damaged:
        return
    if record.fatal_gates:
        title, command = "To reject it", f'reject {target} --reason "<why>"'
    elif record.stale:
        title, command = "To evaluate it afresh", f"propose {record.loop_id} --from {record.id}"
    else:
        waive = f" --waive {','.join(record.required_waivers)}" if record.required_waivers else ""
        title, command = "To approve it", f'approve {target}{waive} --reason "<why>"'
    yield from section(title, [(f"loopyd evolve {command}",)])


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
    return STATUS_STYLES.get(record.status, "dim")


def flags(record: CandidateRecord) -> list[str]:
    names = ("stale", "interrupted", "damaged", "redacted", "adopted", "imported")
    return [name for name in names if getattr(record, name)]


def _headline(record: CandidateRecord) -> Styled:
    if record.damaged:
        return Styled("DAMAGED", "red")
    if record.status != "candidate":
        return Styled(record.status.upper(), style_of(record))
    return Styled("STALE", "yellow") if record.stale and not record.fatal_gates else verdict.headline(record)


def _origin(record: CandidateRecord) -> str:
    how = "adopted from a hand edit" if record.adopted else "proposed"
    again = f", as a copy of {record.copy_of}" if record.copy_of else ""
    imported = " (imported from Loopy's operator)" if record.imported else ""
    return f"{how} by {record.proposer} at {when(record.created_at)} UTC{again}{imported}"


def _standing(record: CandidateRecord) -> Iterator[Line]:
    if record.decision:
        verb = "activated" if record.status in ("active", "superseded") else record.status.replace("-", " ")
        yield (verb, _decided(record.decision))
    if record.damaged:
        yield (Styled(record.damaged, "red"),)
    if record.redacted:
        yield ("its files were redacted",)
    if record.stale:
        yield (
            Styled(
                "it is stale: its base is no longer the installed spec, so it cannot be approved", "yellow"
            ),
        )
    if record.interrupted:
        yield (
            Styled("a decision on it was interrupted; the next command that writes recovers it", "yellow"),
        )
    yield from ((Styled(note, "yellow"),) for note in precedents(record))


def precedents(record: CandidateRecord) -> list[str]:
    return [
        f"the same bytes were {each.status.replace('-', ' ')} before, as {each.id},{_decided(each.decision)}"
        for each in record.precedents
        if each.decision
    ]


def _decided(decision: Decision) -> str:
    return f" by {decision.actor} at {when(decision.at)} UTC: {decision.reason}"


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
