"""Every route, MCP tool and page, in the new store and in the large one."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from functools import partial

from playwright.sync_api import Page, sync_playwright

from benchmarks import agent, jobs
from benchmarks.stores import BUSY, LOOP, PAGE, Store
from benchmarks.subject import Client, evolution
from benchmarks.timing import Job, Stopwatch, Timer, compare, just

HERE = evolution(LOOP)
READS = (
    "/health",
    "/session",
    "/gates",
    "/loops",
    f"/loops?limit={PAGE}",
    f"/loops/{LOOP}",
    f"/inbox?limit={PAGE}",
    f"{HERE}/candidates",
    f"{HERE}/candidates?limit={PAGE}",
    f"{HERE}/candidates?limit={PAGE}&lean=true",
    f"{HERE}/candidates?limit={PAGE}&lean=true&status=candidate",
    f"{HERE}/candidates?limit={PAGE}&lean=true&status=superseded",
    f"{HERE}/candidates/{{candidate}}",
    f"{HERE}/revisions?limit={PAGE}",
    f"{HERE}/revisions/installed",
    f"{HERE}/diff?base=original&to={{candidate}}",
    f"{HERE}/drift",
    f"{HERE}/history",
    f"{evolution(BUSY)}/outcomes",
    "/audit",
    "/audit?gate=budget-tokens",
    "/audit/csv",
)
WRITES = {
    f"{HERE}/check": ("yaml",),
    f"{HERE}/candidates": ("yaml",),
    f"{HERE}/candidates/{{candidate}}/repropose": (),
    f"{HERE}/candidates/{{candidate}}/withdraw": (),
    f"{HERE}/reject": ("candidates", "reason"),
}
"""With the fields of each body."""
TOOLS = ("read_spec", "read_outcomes", "read_history", "list_candidates")
PAGES = (
    "/",
    "/gates",
    *(f"/loops/{LOOP}{tab}" for tab in ("", "/revisions", "/timeline", "/compare", "/spec", "/propose")),
    f"/loops/{LOOP}/candidates/{{candidate}}",
    f"/loops/{BUSY}/revisions",
)


def routes(stores: Sequence[Store], timer: Timer) -> None:
    def rows() -> Iterator[tuple[str, list[Job]]]:
        for path, fields in (dict.fromkeys(READS) | WRITES).items():
            name = f"`{'GET' if fields is None else 'POST'} {path.replace(HERE, '…')}`"
            yield name, [partial(_request, store, client, path, fields) for store, client in both]
        decisions = [jobs.approve_and_roll_back(client, LOOP, store.drafts) for store, client in both]
        yield "`POST …/actions; POST …/rollback`", decisions
        with ExitStack() as stack:
            calls = [stack.enter_context(agent.connected(*each)) for each in both]
            yield "MCP `list_loops`", [just(call, "list_loops") for call in calls]
            for tool in TOOLS:
                yield f"MCP `{tool}`", [just(partial(call, tool, loop=LOOP)) for call in calls]

    with _serving(stores) as both:
        compare(rows(), timer)


def pages(stores: Sequence[Store], timer: Timer) -> None:
    """From the request until the content stands."""

    def load(page: Page, url: str) -> None:
        page.goto(url)
        page.wait_for_selector("#view:not([hidden]) h1")

    if not (chromium := shutil.which("chromium")):
        print("\nPages were not timed: chromium is not installed.")
        return
    with _serving(stores) as both, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        tabs = []
        for store, client in both:
            load(page := browser.new_page(), client.link)
            tabs.append((page, client.origin, client.propose(LOOP, next(store.drafts)).id))
        rows = (
            (
                f"`{path}`",
                [just(load, page, origin + path.format(candidate=name)) for page, origin, name in tabs],
            )
            for path in PAGES
        )
        compare(rows, timer)
        browser.close()


@contextmanager
def _serving(stores: Sequence[Store]) -> Iterator[list[tuple[Store, Client]]]:
    with ExitStack() as stack:
        yield [(store, stack.enter_context(store.serving())) for store in stores]


def _request(store: Store, client: Client, path: str, fields: Sequence[str] | None, timed: Stopwatch) -> None:
    """Each comes after a change, so that no cache can answer."""
    made = client.propose(LOOP, next(store.drafts))
    values = {"yaml": next(store.drafts), "candidates": [made.id], "reason": "benchmark"}
    with jobs.overtaken(client, LOOP, store.spec) if "repropose" in path else nullcontext(), timed():
        client.call(
            path.format(candidate=made.id), None if fields is None else {f: values[f] for f in fields}
        )
    if fields is None:  # Or the inbox would grow with every row.
        client.reject(LOOP, made)
