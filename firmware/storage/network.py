"""How the terminal reaches its server. New settings get one start to prove themselves.

The record holds the `settings` that are known to work, and a `change` that moves through the same
states as a firmware update: `ready`, then `trial`, then gone or `failed`.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from firmware.storage.records import Fields, Store


class Network:
    def __init__(self, fields: "Fields") -> None:
        self.transport: str = fields["transport"]  # "wifi", "usb" or "uart"
        self.baud: int = fields["baud"]
        self.host: str = fields["host"]
        self.port: int = fields["port"]
        self.standby_host: str = fields.get("standby_host", "")
        self.standby_port: int = fields.get("standby_port", 0)
        self.ssid: str = fields["ssid"]
        self.password: str = fields["password"]


def first_record(settings: "Fields") -> "Fields":
    return {"settings": settings, "change": None, "state": "", "number": 0}


def start_network(store: "Store") -> Network:
    """The settings for this run. Call it once at each start, before the Updater is made."""
    record = store.read("network")
    following = {"ready": "trial", "trial": "failed"}.get(record["state"])
    if following:
        record["state"] = following
        store.write("network", record)
    return Network(record["change"] if following == "trial" else record["settings"])
