"""What a verdict rests on: the things that the audit had to take on somebody's word."""

from collections.abc import Iterator

from host_tools.audit.report import Report
from host_tools.audit.trust import Trust
from host_tools.audit.wording import counted, listed

_OWN_KEY = "The hall's key was taken on the export's own word."


def of_this_run(report: Report, trust: Trust) -> Iterator[str]:
    counts = report.counts
    if trust.hall is None:
        yield f"{_OWN_KEY} Give the key that you hold (--key) to show who signed it."
    if not trust.checkpoints and report.first_line == 1:
        yield (
            "No earlier checkpoint was given (--checkpoint), so it is the export's own word that "
            "no history was cut off or replaced."
        )
    for path in trust.enclosed:
        yield f"{path} is from the export itself, and so only its own word. Give your copy."
    if counts.unwitnessed_draws:
        yield (
            f"{counted(counts.unwitnessed_draws, 'draw')} had no witness. For those, an insider "
            "could have tried several outcomes and kept one."
        )
    if not trust.witnesses and counts.draws > counts.unwitnessed_draws:
        yield (
            "The witness's key was taken on the export's own word. Give your witness's key "
            "(--witness) to show that it was not the hall's own."
        )
    if counts.keyed_balls:
        yield (
            f"{counted(counts.keyed_balls, 'ball')} came from a blower and were keyed in. Only the "
            "caller's word says that they are the balls that came out."
        )
    yield from of_linked_play(report)
    if counts.unchecked:
        yield f"These entries move no money and were only read: {listed(counts.unchecked)}."


def of_linked_play(report: Report) -> Iterator[str]:
    counts, together = report.counts, "Audit the halls' exports together to check that."
    if counts.members_cards:
        yield (
            f"Member halls sold {counted(counts.members_cards, 'card')}. It is their signed word "
            f"that players bought them before the close, and were paid their prizes. {together}"
        )
    if counts.away_games:
        yield (
            f"A host decided {counted(counts.away_games, 'linked game')}. It is its signed word "
            "which halls made the close, that its book covers their cards, what other halls won, "
            f"and what the jackpot held. {together}"
        )


def to_save(report: Report, trust: Trust) -> list[str]:
    """What a later audit, going on from this one, must still own up to."""
    if trust.witnesses or not (report.counts.draws or report.counts.unwitnessed_draws):
        return []
    return ["An earlier audit, whose saved state this one relies on, was given no witness's key."]
