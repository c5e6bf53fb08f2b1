"""Work done a slice at a time."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import TypeAlias, TypeVar

    T = TypeVar("T")
    Sliced: TypeAlias = Generator[None, None, T]


def finish(work: "Sliced[T]") -> "T":
    """Run every slice now, and return the answer."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        answer: T = end.value
        return answer
