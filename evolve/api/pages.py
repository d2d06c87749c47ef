"""Serves the control center. Its files hold no data, so they need no token."""

from flask import Flask, Response, request, send_from_directory
from werkzeug.exceptions import NotFound

from evolve.api import guards
from evolve.api.credentials import bearer_of, expire_cookies
from evolve.api.links import Codes
from evolve.api.replies import error_reply, reply
from evolve.api.shapes import Body
from evolve.assets import asset_folder
from evolve.errors import LoopydError
from evolve.service.home import Home
from evolve.service.records import Record

VIEWS = ("/gates", "/inbox", "/audit", "/loops", "/loops/<path:view>")


class SignIn(Body, frozen=True, kw_only=True):
    code: str


class SignedIn(Record, frozen=True):
    token: str


def add_pages(app: Flask, home: Home) -> None:
    folder = asset_folder("web")
    codes = Codes()

    def shell(status: int = 200, **_path: str) -> Response:
        page = Response((folder / "index.html").read_bytes(), status, mimetype="text/html")
        return expire_cookies(request, page)

    def enter() -> Response:
        """A redirect takes the token out of the address bar and the history, even if it is refused."""
        token = request.args.get("token")
        if token is None:
            return shell()
        try:
            bearer_of(home, token)
            outcome = f"sign-in={codes.issue(token)}"
        except LoopydError as error:
            if not _is_person():
                raise
            outcome = f"refused={error.code}"
        return Response(status=302, headers={"Location": f"/#{outcome}"})

    def sign_in() -> Response:
        guards.require_own_page(request)
        return reply(SignedIn(codes.redeem(guards.read_input(request, SignIn).code)))

    def not_found(error: NotFound) -> Response:
        """A person who follows a bad link gets the page, which explains. A program gets JSON."""
        return shell(404) if _is_person() else error_reply(error)

    def asset(name: str) -> Response:
        return send_from_directory(folder, name)

    app.add_url_rule("/", view_func=enter)
    app.add_url_rule("/sign-in", view_func=sign_in, methods=["POST"])
    app.add_url_rule("/static/<path:name>", view_func=asset)
    for view in VIEWS:
        app.add_url_rule(view, view_func=shell)
    app.register_error_handler(NotFound, not_found)


def _is_person() -> bool:
    return "text/html" in request.accept_mimetypes.values() and not request.path.startswith("/api")
