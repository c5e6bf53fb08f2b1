"""A sound input with a few things wrong, which gets further into a parser than noise does."""

import re

from hypothesis import strategies as st

_VALUE = re.compile(rb'"(?:[^"\\]|\\.)*"(?!:)|(?<![\w"])-?\d[\d_.]*(?![\w"])|true|false|\[[^][]*\]')
_AWKWARD = [
    *(b"0", b"-1", b"1", b"255", b"256", b"1073741824", b"18446744073709551616", b"9" * 5000),
    *(b"1.5", b"1e999", b"nan", b"null", b"true", b"[]", b"{}", b"[[]]", b"[0]", b'["x"]'),
    *(b'""', b'"x"', b'"\\u0000"', b'"\\ud800"', b'"\xff"', '"²é💥"'.encode(), b'"%s{}\\n"'),
    *(b'"' + b"x" * 3000 + b'"', b'"' + b"\\u0001" * 80 + b'"', b"[" * 1500, b"\xc0", b"\xdb", b""),
]


@st.composite
def mutated(draw, samples):
    data = draw(st.sampled_from(samples))
    for _ in range(draw(st.integers(1, 3))):
        values = [match.span() for match in _VALUE.finditer(data)]
        if values and draw(st.integers(0, 3)):
            start, end = draw(st.sampled_from(values))
            piece = draw(st.sampled_from(_AWKWARD))
        else:
            start = draw(st.integers(0, len(data)))
            end = start + draw(st.integers(0, 8))
            piece = draw(st.binary(max_size=4) | st.sampled_from(_AWKWARD))
        data = data[:start] + piece + data[end:]
    return data
