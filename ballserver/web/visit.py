"""One request: who is asking, whether they may, and how they then act on the hall."""

import asyncio
import hmac
import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace
from starlette.requests import Request

from ballserver.hall import access, requests
from ballserver.hall.commands import Command
from ballserver.hall.requests import UNAVAILABLE, Answer
from ballserver.hall.state import State
from ballserver.refusal import Refusal
from ballserver.store.store import Store
from ballserver.web.console import Console
from ballserver.web.guard import SAFE_METHODS
from ballserver.web.sign_ins import COOKIE, SignIn

log = logging.getLogger(__name__)

Rule: TypeAlias = access.Action | Literal["anyone", "signed-in"]

T = TypeVar("T")


class Credentials(Struct, frozen=True, forbid_unknown_fields=True):
    login: str
    password: str


@dataclass(frozen=True)
class Visit:
    request: Request
    console: Console
    sign_in: SignIn | None

    @classmethod
    def of(cls, request: Request) -> "Visit":
        console: Console = request.app.state.console
        cookie = request.cookies.get(COOKIE)
        sign_in = console.sign_ins.find(console.server.hall.state.staff, cookie) if cookie else None
        return cls(request, console, sign_in)

    def admit(self, rule: Rule) -> None:
        if rule == "anyone":
            return
        if self.sign_in is None:
            raise Refusal("signed-out", "Sign in first.")
        if self.request.method not in SAFE_METHODS:
            token = self.request.headers.get("x-csrf-token", "")
            if not hmac.compare_digest(token.encode(), self.sign_in.csrf_token.encode()):
                raise Refusal("csrf", "The X-CSRF-Token is missing or old. Load the page again.")
            self.console.sign_ins.renew(self.sign_in)
        if rule != "signed-in":
            access.check(self.state, self.login, rule)

    @property
    def login(self) -> str:
        return self.sign_in.login if self.sign_in else ""

    @property
    def state(self) -> State:
        return self.console.server.hall.state

    @property
    def store(self) -> Store:
        return self.console.server.hall.store

    @property
    def now(self) -> datetime:
        return datetime.now(UTC)

    @property
    def key(self) -> str:
        """The asker's name for this attempt, under which it is done at most once."""
        key = self.request.headers.get("idempotency-key", "")
        if not re.fullmatch(r"[A-Za-z0-9-]{16,64}", key):
            fix = "Send one of 16 to 64 letters, digits or hyphens, such as a fresh UUID."
            raise Refusal("malformed", f"The Idempotency-Key header is missing or wrong. {fix}")
        return key

    def may(self, action: access.Action) -> bool:
        return access.may(self.state, self.login, action)

    async def do(self, command: Command, by: str = "") -> Answer:
        """`by` is for another person, who has just proved their password at this desk."""
        command, name = replace(command, by=by or self.login), type(command).__name__
        access.permit(self.state, command)
        asking = requests.Request(command, f"console/{self.login}/{self.key}")
        answer = await self.console.server.answer(asking)
        self.request.state.key_spent = answer.code != UNAVAILABLE
        outcome = f"refused ({answer.code})" if answer.code else f"at line {answer.line}"
        log.info("%s: %s %s", command.by, name, outcome)
        return answer.checked()

    async def signer(self, other: Credentials | None) -> str:
        """The login of whoever has just typed their own password at this desk, if anyone has."""
        if other is None:
            return ""
        return await self.console.logins.prove(other.login, other.password, "sign-off")

    async def signers(self, other: Credentials | None) -> tuple[str, ...]:
        return (await self.signer(other),) if other else ()

    async def slowly(self, read: Callable[[], T]) -> T:
        """Off the loop, so `read` may use the store but must not touch the state."""
        async with self.console.slow_reads:
            return await asyncio.to_thread(read)
