"""Who players are. All of it is kept beside the journal, so an export names nobody."""

import re
from datetime import date

from msgspec import Struct

from ballserver.hall.commands.base import text
from ballserver.refusal import Refusal

IDENTITY = "identity"
"""A record from an ID's digest to its account, so that nobody holds two."""
WINNER = "winner"
"""A record under the journal line of each handpay."""

_OLDEST_YEARS = 120


class Identity(Struct, frozen=True):
    """The ID that the cashier saw."""

    kind: str
    number: str
    expires: date
    born: date

    @property
    def key(self) -> str:
        """The same however the number is spaced, and whatever the kind of ID is called."""
        return f"{''.join(filter(str.isalnum, self.number)).upper()} {self.born}"

    def checked(self, today: date, least_age: int) -> "Identity":
        kind, number = text(self.kind, "the kind of ID"), text(self.number, "the ID's number")
        if self.expires < today:
            raise Refusal("id-expired", f"That ID expired on {self.expires}. Ask for another.")
        born = self.born
        age = today.year - born.year - ((today.month, today.day) < (born.month, born.day))
        if not 0 <= age <= _OLDEST_YEARS:
            raise Refusal("born", f"{born} can't be the date of birth. Check it against the ID.")
        if age < least_age:
            raise Refusal("under-age", f"This person is {age}, and players must be {least_age}.")
        return Identity(kind, number, self.expires, born)


class Holder(Struct, frozen=True):
    name: str
    identity: Identity | None = None
    recorded: str = ""
    by: str = ""


class Winner(Struct, frozen=True):
    """What Form W-2G asks about a winner."""

    name: str
    address: str
    tax_id: str
    identification: str = ""
    """The kind and number of the ID that was shown."""

    def checked(self) -> "Winner":
        digits = re.sub(r"[\s-]", "", self.tax_id)
        if not re.fullmatch(r"[0-9]{9}", digits):
            raise Refusal("tax-id", "A taxpayer number is nine digits, like 123-45-6789.")
        return Winner(
            text(self.name, "the winner's name"),
            text(self.address, "the winner's address"),
            f"{digits[:3]}-{digits[3:5]}-{digits[5:]}",
            self.identification.strip() and text(self.identification, "the winner's ID"),
        )
