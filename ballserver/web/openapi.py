"""The OpenAPI document: FastAPI's account of the paths, with each route's types and roles."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import msgspec
from fastapi import FastAPI, Response
from fastapi.openapi.utils import get_openapi
from msgspec import Struct

from ballserver.hall.access import ALLOWED
from ballserver.web.routes import Declared
from ballserver.web.sign_ins import COOKIE
from ballserver.web.visit import Rule

_FILE = {"*/*": {"schema": {"type": "string", "format": "binary"}}}
_KEY = {"name": "Idempotency-Key", "in": "header", "required": True, "schema": {"type": "string"}}
_SCHEMES = {
    "cookie": {"type": "apiKey", "in": "cookie", "name": COOKIE},
    "csrf": {"type": "apiKey", "in": "header", "name": "X-CSRF-Token"},
}


class Refused(Struct, frozen=True):
    """Nothing was changed. The code is for programs, and the message for people."""

    code: str
    message: str
    key_spent: bool = False
    """The hall itself answered under this Idempotency-Key. Until it has, keep the key."""


def document(app: FastAPI, declared: Sequence[Declared]) -> dict[str, Any]:
    whole = get_openapi(title="Hardway console", version=version("hardway"), routes=app.routes)
    routes = [route for route in declared if route.path in whole["paths"]]
    kinds = {kind for route in routes for kind in (route.body, route.answer)} | {Refused}
    typed = sorted(kinds - {None, bytes, Response}, key=repr)
    schemas, components = msgspec.json.schema_components(
        typed, ref_template="#/components/schemas/{name}"
    )
    content = {k: {"application/json": {"schema": s}} for k, s in zip(typed, schemas, strict=True)}
    for route in routes:
        operation = whole["paths"][route.path][route.method.lower()]
        operation["security"] = _security(route)
        operation["responses"] = {
            "200": {"description": "Done.", "content": content.get(route.answer, _FILE)},
            "default": {"description": "Refused.", "content": content[Refused]},
        }
        if route.body:
            operation["requestBody"] = {"required": True, "content": content.get(route.body, _FILE)}
        if route.method == "POST" and route.rule != "anyone":
            operation.setdefault("parameters", []).append(_KEY)
    return whole | {"components": {"schemas": components, "securitySchemes": _SCHEMES}}


def _security(route: Declared) -> list[dict[str, list[str]]]:
    """Any one of these will do."""
    csrf: dict[str, list[str]] = {"csrf": []} if route.method == "POST" else {}
    return [{"cookie": [role]} | csrf for role in _roles(route.rule)]


def _roles(rule: Rule) -> list[str]:
    return [role for role, actions in ALLOWED.items() if rule == "signed-in" or rule in actions]
