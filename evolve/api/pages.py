"""Serves the control center. Its files hold no data, so they need no token."""

from flask import Flask, Response, request, send_from_directory
from werkzeug.exceptions import NotFound

from evolve.api.credentials import remember, wrong_token
from evolve.api.replies import error_reply
from evolve.assets import asset_folder
from evolve.service.home import Home
from evolve.service.settings.tokens import authenticate


def add_pages(app: Flask, home: Home) -> None:
    folder = asset_folder("web")

    def shell(status: int = 200, **_path: str) -> Response:
        return Response((folder / "index.html").read_bytes(), status, mimetype="text/html")

    def enter() -> Response:
        token = request.args.get("token")
        if token is None:
            return shell()
        if authenticate(home, token):
            # The redirect takes the token out of the address bar, and out of the back button's reach.
            return remember(Response(status=302, headers={"Location": "/"}), token)
        return refuse(wrong_token())

    def refuse(error: Exception) -> Response:
        """A person who follows a bad link gets the page, which explains. A program gets JSON."""
        response = error_reply(error)
        is_person = "text/html" in request.accept_mimetypes.values() and not request.path.startswith("/api")
        return shell(response.status_code) if is_person else response

    def asset(name: str) -> Response:
        return send_from_directory(folder, name)

    app.add_url_rule("/", view_func=enter)
    app.add_url_rule("/gates", view_func=shell)
    app.add_url_rule("/loops", view_func=shell)
    app.add_url_rule("/loops/<path:view>", view_func=shell)
    app.add_url_rule("/static/<path:name>", view_func=asset)
    app.register_error_handler(NotFound, refuse)
