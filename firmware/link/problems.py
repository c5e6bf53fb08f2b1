"""Why there is no session, in words for the status screen."""

_SENTENCES = {
    "unanswered": "The server does not answer.",
    "silent": "The server has gone quiet.",
    "closed": "The connection was closed.",
    "unknown-terminal": "This terminal is not enrolled in the hall.",
    "version": "The server speaks another protocol version.",
    "cloned": "The server has seen a copy of this terminal.",
    "firmware": "The hall has not approved this firmware.",
    "key": "The hall has changed its key.",
    "replaced": "This terminal connected again elsewhere.",
    "no-session": "The server has restarted.",
    "unavailable": "The server could not save. Trying again.",
    "flooding": "This terminal sent too many messages.",
    "forged": "A message failed its check: noise, or the wrong key.",
    "malformed": "A message was unreadable.",
    "oversized": "A message was too long.",
    "replayed": "A message came twice.",
    "reordered": "A message went missing.",
}


def sentence(code: str) -> str:
    """Only known codes get words, since anyone on the wire can send a refusal."""
    return _SENTENCES.get(code, "The server refused the connection.")
