"""SHA-512's compression function on big integers, for interpreters with no viper."""

import struct

_MASK = 0xFFFFFFFFFFFFFFFF


def _rotate(word: int, bits: int) -> int:
    return word >> bits | word << (64 - bits)  # callers mask the sum


def compress(state: bytearray, block: bytes, constants: bytes) -> None:
    schedule = list(struct.unpack(">16Q", block))
    for t in range(16, 80):
        early, late = schedule[t - 15], schedule[t - 2]
        sigma0 = _rotate(early, 1) ^ _rotate(early, 8) ^ early >> 7
        sigma1 = _rotate(late, 19) ^ _rotate(late, 61) ^ late >> 6
        schedule.append((schedule[t - 16] + sigma0 + schedule[t - 7] + sigma1) & _MASK)
    before = struct.unpack(">8Q", state)
    a, b, c, d, e, f, g, h = before
    for word, constant in zip(schedule, struct.unpack(">80Q", constants)):
        sum1 = _rotate(e, 14) ^ _rotate(e, 18) ^ _rotate(e, 41)
        sum0 = _rotate(a, 28) ^ _rotate(a, 34) ^ _rotate(a, 39)
        t1 = h + sum1 + (g ^ e & (f ^ g)) + constant + word
        t2 = sum0 + (a & b | c & (a | b))
        a, b, c, d, e, f, g, h = (t1 + t2) & _MASK, a, b, c, (d + t1) & _MASK, e, f, g
    for index, word in enumerate((a, b, c, d, e, f, g, h)):
        state[8 * index : 8 * index + 8] = ((before[index] + word) & _MASK).to_bytes(8, "big")
