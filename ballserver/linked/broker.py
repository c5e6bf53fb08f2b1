"""A hall's mailbox on a NATS server: a JetStream stream that keeps each sender's latest letter.

The broker is trusted with nothing. It can delay letters or read them, but not write one.
"""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote, urlsplit

from ballserver.config import Address
from ballserver.hall.linked.terms import check_name
from ballserver.refusal import Refusal

if TYPE_CHECKING:
    from nats.aio.msg import Msg

FILE = "linked.url"
_MAX_FILE_BYTES = 4096
_PORT = 4222
_PING_S = 2
_PATIENCE_S = 10

Post = Callable[[str, bytes], Awaitable[None]]


class Login(NamedTuple):
    """The user's name at the broker is the hall's name on the link."""

    name: str
    password: str
    address: Address
    tls: bool

    @classmethod
    def read(cls, path: Path) -> "Login":
        if not path.is_file():
            fix = "Give the file that `hardway linked broker` wrote for this hall."
            raise Refusal("broker", f"There is no broker file {path}. {fix}")
        with path.open("rb") as file, suppress(ValueError):
            data = file.read(_MAX_FILE_BYTES)
            encoding = "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
            url = urlsplit(data.decode(encoding).strip())
            if url.scheme in ("nats", "tls") and url.hostname and url.username and url.password:
                address, tls = Address(url.hostname, url.port or _PORT), url.scheme == "tls"
                if not (tls or address.is_loopback):
                    fix = "Give the broker a certificate, and begin the URL with tls://."
                    raise Refusal("broker", f"{path} would send its password in the clear. {fix}")
                return cls(check_name(url.username), unquote(url.password), address, tls)
        raise Refusal("broker", f"{path} must hold one URL, like tls://NAME:PASSWORD@HOST:{_PORT}.")

    @property
    def url(self) -> str:
        """Without the credentials, so it may be shown."""
        return f"{'tls' if self.tls else 'nats'}://{self.address}"


def subject(to: str, sender: str) -> str:
    return f"hardway.{to}.{sender}"


def stream(name: str) -> str:
    return f"hardway-{name}"


def inbox(name: str) -> str:
    return f"_INBOX.{name}"


def check_installed() -> None:
    try:
        import nats  # noqa: F401
    except ImportError:
        fix = "In Hardway's checkout, run: pip install '.[linked]'"
        raise Refusal("broker", f"Linked halls need the NATS client. {fix}") from None


@asynccontextmanager
async def mailbox(login: Login, deliver: Callable[[str, bytes], None]) -> AsyncIterator[Post]:
    """One connection. Once it is lost, posting is refused, and the caller makes another."""
    check_installed()
    from nats.aio.client import Client
    from nats.errors import Error

    async def receive(message: "Msg") -> None:
        deliver(message.subject.rpartition(".")[2], message.data)

    async def post(to: str, data: bytes) -> None:
        await client.publish(subject(to, login.name), data)

    async def ignore(error: Exception) -> None:
        """Whatever matters shows as a lost connection or a silent hall."""

    client, own = Client(), subject(login.name, "*")
    try:
        await client.connect(
            login.url,
            user=login.name,
            password=login.password,
            inbox_prefix=inbox(login.name),
            allow_reconnect=False,
            connect_timeout=_PATIENCE_S,
            ping_interval=_PING_S,
            max_outstanding_pings=_PATIENCE_S // _PING_S,
            flush_timeout=_PATIENCE_S,
            error_cb=ignore,
        )
        jetstream = client.jetstream(timeout=_PATIENCE_S)
        await jetstream.add_stream(name=stream(login.name), subjects=[own], max_msgs_per_subject=1)
        await jetstream.subscribe(own, stream=stream(login.name), cb=receive, ordered_consumer=True)
        yield post
    except (Error, OSError) as error:
        if "authorization" in str(error).lower():
            trouble = f"refuses the password of {login.name}. Check {FILE}."
        else:
            trouble = (
                "does not answer. Check the network, its certificate, and that JetStream is on."
            )
        raise Refusal("broker", f"The broker at {login.url} {trouble}") from error
    finally:
        with suppress(Error, OSError):
            await client.close()
