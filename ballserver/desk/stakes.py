"""The manager's switch for card tables with stakes, which needs no profile file of its own."""

from msgspec.structs import replace

from ballserver.hall.commands.manager import SetProfile
from ballserver.hall.state import State
from ballserver.refusal import Refusal

_SUFFIXES = {True: ", with card stakes", False: ", without card stakes"}


def allows_card_stakes(state: State) -> bool:
    return state.play_money or bool(state.profile and state.profile.card_stakes)


def switch_card_stakes(state: State, allowed: bool) -> SetProfile:
    """The profile in force with that one rule changed. Its title tells an auditor so."""
    profile = state.profile
    if profile is None or profile.play_money:
        raise Refusal("profile", "Under play money every card table is allowed. Leave it as it is.")
    if allowed == profile.card_stakes:
        return SetProfile(profile)
    plain = profile.title.removesuffix(_SUFFIXES[not allowed])
    title = plain + _SUFFIXES[allowed] if plain == profile.title else plain
    return SetProfile(replace(profile, card_stakes=allowed, title=title))
