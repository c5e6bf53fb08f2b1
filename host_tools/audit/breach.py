"""How a check says that something is wrong."""


class Breach(Exception):
    """No honest hall could have written this. The audit records it and goes on.

    Breaches with the same `topic` have one cause, and are reported once. `line` is for a fault
    that lies before the entry being checked.
    """

    def __init__(self, problem: str, *, topic: str = "", line: int | None = None) -> None:
        super().__init__(problem)
        self.problem, self.topic, self.line = problem, topic, line


class Halt(Breach):
    """Nothing after this can be judged."""


def need(holds: object, problem: str, topic: str = "") -> None:
    if not holds:
        raise Breach(problem, topic=topic)
