"""A real hall and its console on a thread of their own, and clients that sign in to it."""

import asyncio
import threading
import uuid
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager

import httpx

from ballserver.config import Config
from ballserver.hall.commands import staff
from ballserver.hall.passwords import Cost, hash_password
from ballserver.server.running import running
from ballserver.web.console import Console
from ballserver.web.serving import serving_console
from tests.halls import Bench

PASSWORD = "correct horse battery"
_HASH = hash_password(PASSWORD, Cost(n=16, p=1))


def staffed(path, prepare=None, **settings):
    """A hall with a login named after each role, and two players with $1,000 each."""
    with Bench(path, **settings) as bench:
        for role in staff.ROLES:
            bench.do(staff.AddStaff(role, role.title(), (role,), _HASH))
        bench.do(staff.AddStaff("everyone", "<b>=1+1</b>", staff.ROLES, _HASH))
        bench.player(), bench.player()
        if prepare:
            prepare(bench)
    return bench


class Client:
    def __init__(self, url, **options):
        self.http = httpx.Client(base_url=url, trust_env=False, timeout=60, **options)

    def get(self, path, **query):
        return self.http.get(path, params=query)

    def post(self, path, key=None, **body):
        headers = {"Idempotency-Key": key or str(uuid.uuid4())}
        return self.http.post(f"/api/{path}", json=body, headers=headers)

    def do(self, path, **body):
        answer = self.post(path, **body)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def refusal(self, path, **body):
        answer = self.post(path, **body)
        assert 400 <= answer.status_code < 500, answer.text
        return answer.json()

    def sign_in(self, login, password=PASSWORD):
        signed_in = self.do("login", login=login, password=password)
        self.http.headers["X-CSRF-Token"] = signed_in["csrf_token"]
        return self


class Served:
    def __init__(self, console, url, loop, clients):
        self.console, self.url, self._loop, self._clients = console, url, loop, clients
        self.folder = console.server.folder

    @property
    def state(self):
        return self.console.server.hall.state

    def client(self, login=None, **options):
        client = Client(self.url, **{"verify": False} | options)
        self._clients.callback(client.http.close)
        return client.sign_in(login) if login else client

    def answer(self, request):
        asking = self.console.server.answer(request)
        return asyncio.run_coroutine_threadsafe(asking, self._loop).result().checked()


@contextmanager
def serving(folder, **config):
    config = Config(**{"terminals": "0", "console": "0"} | config)
    started, stop = Future(), Future()

    async def serve():
        try:
            async with running(folder, config) as hall:
                console = Console(hall.server, config)
                async with serving_console(console) as url:
                    started.set_result((console, url, asyncio.get_running_loop()))
                    await asyncio.wrap_future(stop)
        except Exception as error:
            started.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=(serve(),), daemon=True)
    thread.start()
    with ExitStack() as clients:
        try:
            yield Served(*started.result(), clients)
        finally:
            stop.set_result(None)
            thread.join()


def sign_off(login):
    return {"login": login, "password": PASSWORD}
