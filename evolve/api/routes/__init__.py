"""Every route of the API, declared once for the server and for its OpenAPI document."""

from evolve.api.routes import candidates, decisions, loops, record, session

ROUTES = (*session.ROUTES, *loops.ROUTES, *candidates.ROUTES, *decisions.ROUTES, *record.ROUTES)
