"""Bringing a terminal that knows an earlier key, or an earlier origin, one step nearer."""

from collections.abc import Iterator

from ballserver.hall.hall import Hall
from ballserver.journal import handover
from ballserver.journal.keys import Verifier
from ballserver.link.incoming import Hello
from ballserver.link.outgoing import message


def is_behind(hall: Hall, hello: Hello) -> bool:
    """A terminal that doesn't say is taken to know the present key."""
    return (hello.origin, hello.hall_key) not in (
        ("", ""),
        (hall.state.origin, hall.state.hall_key),
    )


def next_step(hall: Hall, hello: Hello) -> Iterator[bytes]:
    """The `key` message that the terminal can check, if there is one."""
    known, present = Verifier(hello.origin, bytes.fromhex(hello.hall_key)), hall.signer.verifier
    if known.public_key == present.public_key:
        # Signed afresh, because a restore can lose the record of an origin that terminals took up.
        text = handover.handover_text(known, present)
        signature = hall.signer.sign(handover.signed_bytes(known, present)).hex()
        yield message(handover.KIND, text=text, signature=signature)
    elif step := next((each for each in hall.state.handovers if each.old == known), None):
        text = handover.handover_text(known, step.new)
        yield message(handover.KIND, text=text, signature=step.old_signature)
