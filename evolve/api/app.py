"""The WSGI application: the guards, then a route or a page."""

from functools import partial

from flask import Flask, Response, g, request

from evolve.api import guards, openapi
from evolve.api.credentials import bearer_of, expire_cookies, token_in
from evolve.api.dispatch import Dispatcher
from evolve.api.pages import add_pages
from evolve.api.replies import HEADERS, JSON, error_reply
from evolve.api.routes import ROUTES
from evolve.api.routes.route import Route
from evolve.service.home import Home


def create_app(home: Home) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["PROVIDE_AUTOMATIC_OPTIONS"] = False
    app.url_map.merge_slashes = False
    dispatcher = Dispatcher(home)

    @app.before_request
    def admit() -> None:
        guards.require_own_address(request)
        if request.path.startswith("/api/"):
            guards.require_own_page(request)
            g.bearer = bearer_of(home, token_in(request.environ))

    def answer(route: Route, **path: str) -> Response:
        return dispatcher.answer(route, request, g.bearer, path)

    @app.get(openapi.PATH)
    def describe() -> Response:
        return Response(openapi.encoded(), content_type=JSON)

    @app.after_request
    def protect(response: Response) -> Response:
        present = set(response.headers.keys())
        response.headers.extend(header for header in HEADERS.items() if header[0] not in present)
        if "HTTP_COOKIE" in request.environ and "HTTP_SEC_FETCH_SITE" in request.environ:  # Only browsers.
            expire_cookies(request, response)
        return response

    for route in ROUTES:
        app.add_url_rule(
            route.path, f"{route.method} {route.path}", partial(answer, route), methods=[route.method]
        )
    add_pages(app, home)
    app.register_error_handler(Exception, error_reply)
    return app
