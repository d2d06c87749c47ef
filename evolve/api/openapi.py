"""The OpenAPI document, from the routes and their msgspec types."""

import re
from functools import cache
from typing import Any

import msgspec

from evolve import __version__
from evolve.api.credentials import COOKIE
from evolve.api.replies import API_VERSION, JSON
from evolve.api.routes import ROUTES
from evolve.api.routes.route import API, Route
from evolve.api.shapes import ErrorReply

PATH = f"{API}/openapi.json"
Schema = dict[str, Any]

_PARAMETER = r"<(\w+)>"
_VERSIONED = {"properties": {"apiVersion": {"const": API_VERSION}}, "required": ["apiVersion"]}
_CREDENTIALS = {
    "bearer": {"type": "http", "scheme": "bearer"},
    "header": {"type": "apiKey", "in": "header", "name": "X-Loopy-Token"},
    "cookie": {"type": "apiKey", "in": "cookie", "name": COOKIE},
}


@cache
def document_json() -> bytes:
    return msgspec.json.encode(document())


def document() -> Schema:
    types = list(
        dict.fromkeys((ErrorReply, *(shape for route in ROUTES for shape in (route.takes, route.gives))))
    )
    refs, schemas = msgspec.json.schema_components(types, ref_template="#/components/schemas/{name}")
    references = dict(zip(types, refs, strict=True))
    paths: dict[str, Schema] = {}
    for route in ROUTES:
        operations = paths.setdefault(re.sub(_PARAMETER, r"{\1}", route.path), {})
        operations[route.method.lower()] = _operation(route, references, schemas[route.takes.__name__])
    return {
        "openapi": "3.1.0",
        "info": {"title": "loopyd", "version": __version__},
        "security": [{name: []} for name in _CREDENTIALS],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": _CREDENTIALS},
    }


def _operation(route: Route, references: dict[type, Schema], takes: Schema) -> Schema:
    operation: Schema = {
        "operationId": route.handler.__name__,
        "summary": route.handler.__doc__,
        "parameters": [
            {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in re.findall(_PARAMETER, route.path)
        ],
        "responses": {
            str(route.status): _response("Done.", references[route.gives]),
            "default": _response("An error.", references[ErrorReply]),
        },
    }
    if route.method == "POST":
        operation["requestBody"] = {"required": True, "content": {JSON: {"schema": references[route.takes]}}}
    else:
        operation["parameters"] += [
            {"name": name, "in": "query", "required": name in takes["required"], "schema": schema}
            for name, schema in takes["properties"].items()
        ]
    return operation


def _response(description: str, schema: Schema) -> Schema:
    return {"description": description, "content": {JSON: {"schema": {"allOf": [_VERSIONED, schema]}}}}
