"""What every part of a game's rules has in common."""

import msgspec
from msgspec import Struct


class Rule(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Defaults are left out of the journal, so a released default can never change."""

    def __post_init__(self) -> None:
        # msgspec omits a default only if it is the very same object. Equal rules must have equal
        # bytes, since they are known by their digest.
        names, defaults = reversed(self.__struct_fields__), reversed(self.__struct_defaults__)
        for name, default in zip(names, defaults, strict=False):
            if getattr(self, name) == default:
                msgspec.structs.force_setattr(self, name, default)
