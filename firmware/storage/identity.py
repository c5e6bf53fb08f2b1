"""Who this terminal is, as the host enrolled it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.storage.records import Fields, Store


class Identity:
    def __init__(self, fields: "Fields") -> None:
        self.serial: str = fields["serial"]
        self.seat: int = fields["seat"]
        self.origin: str = fields["origin"]
        self.hall_key = bytes.fromhex(fields["hall_key"])
        self.signing_key = bytes.fromhex(fields["signing_key"])
        self.public_key = bytes.fromhex(fields["public_key"])
        self.link_key = bytes.fromhex(fields["link_key"])


def load_identity(store: "Store") -> Identity:
    return Identity(store.read("identity"))
