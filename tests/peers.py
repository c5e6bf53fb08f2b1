"""A terminal's end of the link, written from docs/protocol.md alone, so that it can misbehave."""

import hashlib
import hmac
import json
import socket
import struct

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF


class Refused(Exception):
    pass


def slip(frame):
    return b"\xc0" + frame.replace(b"\xdb", b"\xdb\xdd").replace(b"\xc0", b"\xdb\xdc") + b"\xc0"


class Peer:
    def __init__(self, address, identity):
        self.identity = identity
        self.socket = socket.create_connection(tuple(address), timeout=60)
        self.heard = b""
        self.messages = []
        self.orders = 0

    def close(self):
        self.socket.close()

    def write(self, frame):
        self.socket.sendall(slip(frame))

    def read(self):
        while b"\xc0" not in self.heard.lstrip(b"\xc0"):
            data = self.socket.recv(65536)
            if not data:
                raise EOFError
            self.heard += data
        frame, _, self.heard = self.heard.lstrip(b"\xc0").partition(b"\xc0")
        frame = frame.replace(b"\xdb\xdc", b"\xc0").replace(b"\xdb\xdd", b"\xdb")
        if frame[0] == 4:
            raise Refused(frame[1:].decode())
        return frame

    def greet(self, counter):
        self.counter = counter
        self.hello = struct.pack(">BBI", 1, 1, counter) + self.identity.serial.encode()
        self.write(self.hello)
        salt = self.hello + self.read()[5:]
        link_key = bytes.fromhex(self.identity.link_key)
        keys = HKDF(SHA256(), 128, salt, b"hardway/v1/link").derive(link_key)
        up, self.up_mac, down, self.down_mac = (keys[at : at + 32] for at in range(0, 128, 32))
        self.up, self.down = (
            Cipher(algorithms.AES(key), modes.CTR(bytes(16))).encryptor() for key in (up, down)
        )
        self.sequence = 0

    def introduce(self, firmware, build="release"):
        about = {"version": "0", "board": "none", "interpreter": "test"}
        self.send("hello", firmware=firmware, build=build, **about)
        return self.until("ready")

    def seal(self, text):
        data = struct.pack(">BI", 3, self.sequence) + self.up.update(
            text + b" " * (-len(text) % 16)
        )
        self.sequence += 1
        return data + hmac.digest(self.up_mac, data, "sha256")

    def frame(self, kind, **fields):
        return self.seal(json.dumps({"type": kind, **fields}).encode())

    def send(self, kind, **fields):
        self.write(self.frame(kind, **fields))

    def receive(self):
        frame = self.read()
        assert hmac.digest(self.down_mac, frame[:-32], "sha256") == frame[-32:]
        message = json.loads(self.down.update(frame[5:-32]))
        if "signature" in message:
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.identity.hall_key))
            key.verify(bytes.fromhex(message["signature"]), self._statement(message))
            message |= json.loads(message["text"])
        self.messages.append(message)
        return message

    def until(self, *kinds, **fields):
        """The next message of one of these types that has these fields."""
        while True:
            message = self.receive()
            if message["type"] in kinds and fields.items() <= message.items():
                return message

    def last(self, kind):
        return next(each for each in reversed(self.messages) if each["type"] == kind)

    def order(self, cards=1, **fields):
        """The fields of a signed order for the lobby's first offer."""
        offer, self.orders = self.last("lobby")["offers"][0], self.orders + 1
        order = {
            "id": f"{self.identity.serial}-{self.counter}-{self.orders}",
            "account": self.last("player")["account"],
            "offer": offer["offer"],
            "cards": cards,
            "price_cents": offer["prices_cents"][0],
            "cents": cards * offer["prices_cents"][0],
        }
        if "most_cents" in offer:
            order["most_cents"] = offer["most_cents"]
        return self._signed("order", order | fields)

    def move(self, name, **fields):
        """The fields of a signed move at the table on view."""
        table, self.orders = self.last("table"), self.orders + 1
        move = {
            "id": f"{self.identity.serial}-{self.counter}-{self.orders}",
            "account": self.last("player")["account"],
            "game": table["game"],
            "turn": table["turn"],
            "move": name,
            "cents": next((cents for each, _, cents in table["moves"] if each == name), 0),
        }
        return self._signed("move", move | fields)

    def _signed(self, kind, fields):
        message = {"type": kind, "text": json.dumps(fields)}
        key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(self.identity.signing_key))
        return {"text": message["text"], "signature": key.sign(self._statement(message)).hex()}

    def buy(self, cards=1, **fields):
        self.send("order", **self.order(cards, **fields))
        return self.until("receipt", "refused")

    def checked_balls(self):
        """The balls of the game on view, each walked back to its seal."""
        start = max(at for at, each in enumerate(self.messages) if each["type"] == "game")
        balls, trusted, numbers = [], b"", b""
        for message in self.messages[start:]:
            if message["type"] == "seal":
                trusted, numbers = (bytes.fromhex(message[key]) for key in ("chain", "numbers"))
            elif message["type"] == "balls":
                link = bytes.fromhex(message["link"])
                for ball in reversed(message["balls"]):
                    link = hashlib.sha256(bytes([numbers.index(ball) + 1]) + link).digest()
                assert (link, message["at"]) == (trusted, len(balls))
                trusted, balls = bytes.fromhex(message["link"]), balls + message["balls"]
        return balls

    def _statement(self, message):
        return f"hardway/v1/{message['type']}\n{self.identity.origin}\n{message['text']}".encode()
