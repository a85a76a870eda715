"""Parses random and hard numbers. A second argument multiplies how many."""

import random
import re
import sys
from fractions import Fraction

import numpy as np
from harness import assert_fails, parse, run, strings, tensor_type

COUNT = 1000 * int(sys.argv[2] if len(sys.argv) > 2 else 1)
# The widths of the exponent and of the stored mantissa.
FORMATS = {"float16": (5, 10), "bf16": (8, 7), "float32": (8, 23), "float64": (11, 52)}
random.seed(0)


def check_integers():
    texts = [
        f"{sign}{2**bits + offset}"
        for bits in (7, 8, 15, 16, 31, 32, 63, 64, 65)
        for offset in range(-2, 7)
        for sign in ("", "-")
    ]
    for _ in range(5 * COUNT):
        digits = random.choices(
            "0123456789", k=random.choice([1, 2, 4, 7, 8, 9, 19, 20])
        )
        if random.random() < 0.5:
            odd = random.choice("-+ \t\0/:.e\x1d\xb0\xff")
            digits.insert(random.choice([0, len(digits), random.randrange(9)]), odd)
        texts.append("".join(digits[random.randrange(2) :]))

    dtypes = [f"{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)]
    answers = parse([text.encode("latin-1") for text in texts], dtypes)
    for dtype, found in zip(dtypes, answers, strict=True):
        limits = np.iinfo(dtype)
        syntax = r"\s*[-+]?\d+\s*" if limits.min else r"\s*\+?\d+\s*"
        for text, bits in zip(texts, found, strict=True):
            is_valid = re.fullmatch(syntax, text, re.ASCII) and (
                limits.min <= int(text) <= limits.max
            )
            expected = int(text) % 2**limits.bits if is_valid else None
            assert bits == expected, (text, dtype, bits)


def decode(bits, exponent_width, mantissa_width):
    """Returns a float's exact value, taking infinity as the next power of 2."""
    field, mantissa = divmod(bits, 2**mantissa_width)
    if field:
        mantissa += 2**mantissa_width
    bias = 2 ** (exponent_width - 1) - 1
    return mantissa * Fraction(2) ** (max(field, 1) - bias - mantissa_width)


def spell(digits, exponent):
    """Returns digits * 10^exponent, with the point anywhere."""
    text = "0" * random.choice([0, 0, 30]) + str(digits)
    point = random.randint(0, len(text))
    return f"{text[:point]}.{text[point:]}e{exponent + len(text) - point}"


def hard_floats(widths, infinity):
    """Yields texts at and around the points halfway between floats, with values."""
    smallest_normal = 2 ** widths[1]
    edges = [0, 1, smallest_normal - 1, smallest_normal, infinity - 2, infinity - 1]
    for bits in edges * 10 + [random.randrange(infinity) for _ in range(COUNT)]:
        halfway = (decode(bits, *widths) + decode(bits + 1, *widths)) / 2
        places = halfway.denominator.bit_length() - 1 + random.choice([0, 1, 25])
        exact = int(halfway * 10**places)
        cut = max(len(str(exact)) - random.randint(1, 25), 0)
        for offset in -1, 0, 1:
            for digits, exponent in (exact, -places), (exact // 10**cut, cut - places):
                number = digits + offset
                yield spell(number, exponent), number * Fraction(10) ** exponent
            number = int(halfway * 2**places) + offset
            yield f"0x{number:x}.0p-{places}", Fraction(number, 2**places)
    for _ in range(COUNT):
        digits = random.getrandbits(random.randint(1, 80))
        exponent = random.randint(-400, 400) // random.choice([1, 8, 50])
        yield spell(digits, exponent), digits * Fraction(10) ** exponent
    yield "0." + "0" * 5000 + "1e5001", 1
    yield "1e" + "9" * 30, 10**400
    yield "1e-" + "9" * 30, 0


def check_floats(dtype, widths):
    infinity = (2 ** widths[0] - 1) << widths[1]
    texts, values = zip(*hard_floats(widths, infinity), strict=True)
    ops = [("to_number %texts", "texts", tensor_type(1, dtype))]
    (found,) = run(ops, {"texts": strings([text.encode() for text in texts])})
    found = found.view(f"u{found.itemsize}").tolist()
    for text, value, bits in zip(texts, values, found, strict=True):
        assert bits <= infinity, (text, dtype, bits)
        distance = abs(decode(bits, *widths) - value)
        for neighbour in {max(bits - 1, 0), min(bits + 1, infinity)} - {bits}:
            other = abs(decode(neighbour, *widths) - value)
            assert (distance, bits % 2) < (other, neighbour % 2), (text, dtype, bits)


def check_failures():
    texts = strings([[b"1"] * 3000, [b"1"] * 7 + [b"128"] + [b"x"] * 2992])
    for dtype, message in [
        ("int8", "string [1, 7] is not an integer from -128 to 127"),
        ("uint8", "string [1, 8] is not an integer from 0 to 255"),
        ("float32", "string [1, 8] is not a number"),
    ]:
        ops = [("to_number %texts", "texts", tensor_type(2, dtype))]
        assert_fails(f"to_number: {message}", ops, {"texts": texts})


check_integers()
for name, format_ in FORMATS.items():
    check_floats(name, format_)
check_failures()
