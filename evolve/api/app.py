"""The WSGI application: the guards, then a route or a page."""

from collections.abc import Iterable
from functools import partial
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, g, request

from evolve.api import guards, openapi
from evolve.api.credentials import bearer_of, expire_cookies, token_in
from evolve.api.dispatch import Dispatcher
from evolve.api.pages import add_pages
from evolve.api.replies import HEADERS, JSON, error_reply
from evolve.api.routes import ROUTES
from evolve.api.routes.route import Route
from evolve.service.home import Home


class Protected(Flask):
    """Adds the usual headers below Flask, which would check each of them again for every reply."""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], error: Any = None, /) -> Any:
            own = {name for name, _ in headers}
            return start_response(
                status, headers + [each for each in HEADERS.items() if each[0] not in own], error
            )

        return super().__call__(environ, start)


def create_app(home: Home) -> Flask:
    app = Protected(__name__, static_folder=None)
    app.config["PROVIDE_AUTOMATIC_OPTIONS"] = False
    app.url_map.merge_slashes = False
    dispatcher = Dispatcher(home)

    @app.before_request
    def admit() -> None:
        guards.require_own_host(request)
        guards.require_own_origin(request)
        if request.path.startswith("/api/"):
            guards.require_own_page(request)
            g.bearer = bearer_of(home, token_in(request.environ))

    def answer(route: Route, **path: str) -> Response:
        return dispatcher.answer(route, request, g.bearer, path)

    @app.get(openapi.PATH)
    def describe() -> Response:
        return Response(openapi.document_json(), content_type=JSON)

    @app.after_request
    def expire_browser_cookies(response: Response) -> Response:
        environ = request.environ
        is_browser_with_cookies = "HTTP_COOKIE" in environ and "HTTP_SEC_FETCH_SITE" in environ
        return expire_cookies(request, response) if is_browser_with_cookies else response

    for route in ROUTES:
        app.add_url_rule(
            route.path, f"{route.method} {route.path}", partial(answer, route), methods=[route.method]
        )
    add_pages(app, home)
    app.register_error_handler(Exception, error_reply)
    return app
