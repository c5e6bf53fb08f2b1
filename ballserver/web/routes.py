"""How a route is declared. It can't be added without a rule for who may use it.

An endpoint takes a `Visit`, then its path and query parameters, then perhaps a `body`. Bodies and
answers are msgspec types, like the rest of the hall's data, and the OpenAPI document is made from
the same annotations.
"""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from msgspec import Struct

from ballserver.hall.commands import Command
from ballserver.refusal import Refusal
from ballserver.web.visit import Rule, Visit

E = TypeVar("E", bound=Callable[..., Awaitable[Any]])

# Only the console may say who asks or vouches, and it takes an attempt's id from its header.
_VOUCHING = {"signers", "authoriser"}
_FILLED_IN = {"by", "id"}


class Body(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Done(Struct, frozen=True):
    line: int
    """Where the journal records it."""


class Declared(NamedTuple):
    method: str
    path: str
    rule: Rule
    body: Any
    answer: Any


class Routes:
    def __init__(self, tag: str, prefix: str = "/api") -> None:
        self.router = APIRouter(prefix=prefix, tags=[tag], include_in_schema=bool(tag))
        self.declared: list[Declared] = []

    def get(self, path: str, rule: Rule, answer: Any = None) -> Callable[[E], E]:
        """`answer` is the type of a response that the endpoint encodes for itself."""
        return lambda endpoint: self._add("GET", path, rule, endpoint, answer)

    def post(self, path: str, rule: Rule, answer: Any = None) -> Callable[[E], E]:
        return lambda endpoint: self._add("POST", path, rule, endpoint, answer)

    def command(self, path: str, kind: type[Command], about: str) -> None:
        """A route whose body is the command's own fields."""
        fields = {field.name: field for field in msgspec.structs.fields(kind)}
        if _VOUCHING & fields.keys():
            raise TypeError(f"{kind.__name__} takes a sign-off, so its route must prove one")
        asked = [
            (name, field.type) if field.required else (name, field.type, field.default)
            for name, field in fields.items()
            if name not in _FILLED_IN
        ]
        body_type = msgspec.defstruct(kind.__name__, asked, bases=(Body,), frozen=True)

        async def endpoint(visit: Visit, body: Body) -> Done:
            own_id = {"id": visit.key} if "id" in fields else {}
            return Done((await visit.do(kind(**msgspec.structs.asdict(body) | own_id))).line)

        endpoint.__annotations__["body"], endpoint.__doc__ = body_type, about
        endpoint.__name__ = path.strip("/").replace("/", "_").replace("-", "_")
        self._add("POST", path, kind, endpoint, None)

    def _add(self, method: str, path: str, rule: Rule, endpoint: E, answer: Any) -> E:
        signature = inspect.signature(endpoint)
        parameters = dict(signature.parameters)
        body = parameters.pop("body").annotation if "body" in parameters else None

        async def admitted(request: Request) -> Visit:
            visit = Visit.of(request)
            visit.admit(rule)
            return visit

        async def handle(visit: Visit, **arguments: object) -> Response:
            if body:
                arguments["body"] = _decode(await visit.request.body(), body)
            result = await endpoint(visit, **arguments)
            return result if isinstance(result, Response) else json(result)

        parameters["visit"] = parameters["visit"].replace(default=Depends(admitted))
        handle.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
            [each.replace(kind=each.KEYWORD_ONLY) for each in parameters.values()]
        )
        self.router.add_api_route(
            path, handle, methods=[method], name=endpoint.__name__, description=endpoint.__doc__
        )
        answer = answer or signature.return_annotation
        self.declared.append(Declared(method, self.router.prefix + path, rule, body, answer))
        return endpoint


def json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def download(content: bytes, name: str, media_type: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type=media_type)


def _decode(data: bytes, kind: Any) -> object:
    if kind is bytes:
        return data
    try:
        return msgspec.json.decode(data or b"{}", type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal("malformed", f"That can't be read: {str(error)[:200]}.") from None
