"""Who is signed in at which browser. It is kept in memory, so a restart signs everyone out."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass

from ballserver.hall.staff import Staff

COOKIE = "hardway"
LONGEST_S = 16 * 3600
MOST_EACH = 20


@dataclass
class SignIn:
    cookie: str
    csrf_token: str
    login: str
    generation: int
    since_s: float
    active_s: float


class SignIns:
    def __init__(self, idle_s: float, clock_s: Callable[[], float] = time.monotonic) -> None:
        self._idle_s, self._clock_s = idle_s, clock_s
        self._by_cookie: dict[str, SignIn] = {}

    def begin(self, staff: Staff, login: str) -> SignIn:
        """Past the limit, the person's oldest sign-in ends."""
        own = [each for each in self.current(staff) if each.login == login]
        if len(own) >= MOST_EACH:
            self.end(own[0])
        cookie, token, now_s = secrets.token_urlsafe(32), secrets.token_urlsafe(32), self._clock_s()
        sign_in = SignIn(cookie, token, login, staff.members[login].generation, now_s, now_s)
        self._by_cookie[cookie] = sign_in
        return sign_in

    def find(self, staff: Staff, cookie: str) -> SignIn | None:
        sign_in = self._by_cookie.get(cookie)
        return sign_in if sign_in and self._holds(staff, sign_in) else None

    def current(self, staff: Staff) -> list[SignIn]:
        held = [each for each in self._by_cookie.values() if self._holds(staff, each)]
        self._by_cookie = {each.cookie: each for each in held}
        return held

    def renew(self, sign_in: SignIn) -> None:
        sign_in.active_s = self._clock_s()

    def end(self, sign_in: SignIn) -> None:
        self._by_cookie.pop(sign_in.cookie, None)

    def _holds(self, staff: Staff, sign_in: SignIn) -> bool:
        member, now_s = staff.members.get(sign_in.login), self._clock_s()
        return (
            member is not None
            and member.generation == sign_in.generation
            and now_s - sign_in.active_s < self._idle_s
            and now_s - sign_in.since_s < LONGEST_S
        )
