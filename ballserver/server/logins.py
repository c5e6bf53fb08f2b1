"""Passwords for a running hall. They are hashed on one thread apart, so no ball waits for one."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ballserver.hall import passwords
from ballserver.hall.commands.staff import PASSWORD, TryPassword, login_of, stored_hash
from ballserver.journal.entries.staff import PasswordAccepted, Purpose
from ballserver.refusal import Refusal
from ballserver.server.server import Server

MAX_WAITING = 32

T = TypeVar("T")

_HASHER = ThreadPoolExecutor(max_workers=1, thread_name_prefix="passwords")


class Logins:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._waiting = 0

    async def prove(self, login: str, password: str, purpose: Purpose = "login") -> str:
        """The login, once the journal says that its password was right. Otherwise a refusal."""
        login = login_of(login)
        known = login in self._server.hall.state.staff.members
        stored = stored_hash(self._server.hall.store.record(PASSWORD, login) if known else None)
        digest = await self._apart(lambda: passwords.digest_like(stored, password))
        answer = await self._server.ask(TryPassword(login, digest, purpose))
        return answer.get(PasswordAccepted).login

    async def hash(self, password: str) -> passwords.PasswordHash:
        return await self._apart(lambda: passwords.hash_password(password))

    async def _apart(self, work: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING:
            raise Refusal("busy", "Too many people are signing in at once. Try again in a moment.")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(_HASHER, work)
        finally:
            self._waiting -= 1
