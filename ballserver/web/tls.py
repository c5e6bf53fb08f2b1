"""The console's certificate. Passwords never cross a network without one."""

import ipaddress
import re
import ssl
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from ballserver.config import Address, Config
from ballserver.folder import HallFolder
from ballserver.private import write_private
from ballserver.refusal import Refusal

MOST_NAMES = 32
_VALID_DAYS = 825  # The longest that Apple's devices accept.
_HOST_NAME = re.compile(r"(?=.{1,253}\Z)[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})*")


class Files(NamedTuple):
    certificate: Path
    key: Path

    @classmethod
    def of(cls, folder: HallFolder, config: Config) -> "Files":
        return cls(folder.path / config.certificate, folder.path / config.certificate_key)


def files_for(folder: HallFolder, config: Config, address: Address) -> Files | None:
    """The files to serve with, which are known to load. None only on loopback."""
    files = Files.of(folder, config)
    fix = f"Make one with: hardway certificate {folder.path} NAME-OR-ADDRESS"
    if not files.certificate.exists():
        if address.is_loopback:
            return None
        cause = f"The console can't listen on {address} without TLS"
        raise Refusal("tls", f"{cause}, and there is no certificate at {files.certificate}. {fix}")
    try:
        ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(*files, password="")
    except OSError:
        cause = f"{files.certificate} and {files.key} are not a PEM certificate and its plain key."
        raise Refusal("tls", f"{cause} {fix}") from None
    return files


def known_as(files: Files, address: Address) -> Address:
    """Nobody can browse to every interface, so that goes by the certificate's first name."""
    if address.host not in ("0.0.0.0", "::"):
        return address
    extensions = x509.load_pem_x509_certificate(files.certificate.read_bytes()).extensions
    listed = (
        each.value for each in extensions if isinstance(each.value, x509.SubjectAlternativeName)
    )
    return Address(
        next((str(name.value) for names in listed for name in names), "localhost"), address.port
    )


def subjects(names: Sequence[str]) -> list[x509.GeneralName]:
    """What browsers will type, and this machine's own names for itself."""
    if len(names) > MOST_NAMES:
        raise Refusal("tls", f"A certificate has at most {MOST_NAMES} names.")
    own = ("localhost", "127.0.0.1")
    return [_subject(name) for name in dict.fromkeys([*(n.strip().lower() for n in names), *own])]


def make(files: Files, names: Sequence[x509.GeneralName]) -> str:
    """Write a self-signed certificate and its key. Returns its SHA-256 fingerprint."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    issuer = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Hardway console")])
    certificate = (
        x509.CertificateBuilder(issuer, issuer, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=_VALID_DAYS - 1))
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    write_private(files.key, key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    files.certificate.write_bytes(certificate.public_bytes(pem))
    return certificate.fingerprint(hashes.SHA256()).hex(":").upper()


def _subject(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        if _HOST_NAME.fullmatch(name):
            return x509.DNSName(name)
    fix = "Give one like hall.local or 192.168.1.10, with no port."
    raise Refusal("tls", f"{name[:80]!r} is not a host name or an IP address. {fix}")
