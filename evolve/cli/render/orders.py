"""A standing order in words."""

from evolve.cli.output import when
from evolve.service.home import now
from evolve.service.records.loops import Order


def order_terms(order: Order) -> str:
    if order.expires_at and order.expires_at <= now():
        return f"{order.candidate} has been due for a rollback since {when(order.expires_at)} UTC"
    terms = [
        *([f"if {_first_runs(order.trial)} fails or ends at a cap"] if order.trial else []),
        *([f"at {when(order.expires_at)} UTC"] if order.expires_at else []),
    ]
    return f"{order.candidate} will be rolled back {', or '.join(terms)}"


def _first_runs(trial: int) -> str:
    return "its first run" if trial == 1 else f"one of its first {trial:,} runs"
