"""Takes up the hall's new key or origin, if the key that this terminal trusts has signed for it."""

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.crypto.slices import Sliced
    from firmware.link.channel import Message
    from firmware.link.statements import Notary
    from firmware.storage.records import Store


def follow(message: "Message", notary: "Notary", store: "Store") -> "Sliced[bool]":
    """True if the identity on flash has changed. It counts from the next start."""
    text = message.get("text", "")
    if not (yield from notary.verify("key", text, message.get("signature", ""))):
        return False
    heir, own = json.loads(text), store.read("identity")
    store.write("identity", dict(own, origin=heir["origin"], hall_key=heir["hall_key"]))
    return True
