"""The hashes that src/output/samples/row_hashes.cpp writes into samples.jsonl."""

import math
import os
import struct
from typing import Any

from datavet.errors import Error


def _xxhash() -> Any:
    """Hugging Face datasets brings it. Without that, only rows that a path does not tell apart need it."""
    try:
        import xxhash
    except ImportError:
        raise Error("telling these rows apart needs a further package: pip install xxhash") from None
    return xxhash


def as_in_json(name: str) -> str:
    """A name as datavet's JSON spells it, where a byte that is not valid UTF-8 is \\xNN."""
    return os.fsencode(name).decode(errors="backslashreplace")


def hash_of_content(content: bytes) -> str:
    return str(_xxhash().xxh3_128_hexdigest(content))


def hash_of_text(text: str) -> int:
    return int(_xxhash().xxh3_64_intdigest(text.encode()))


def hash_of_cell(value: Any) -> int | None:
    """Returns None for a null. Raises TypeError for a value that JSON does not have, such as bytes or a date."""
    return None if value is None else hash_of_text(_plain_text(value)) >> 11


def _plain_real(real: float) -> str:
    if math.isnan(real):
        return "nan"
    if abs(real) > 1e38:
        return "inf" if real > 0 else "-inf"
    packed = struct.pack("f", real)
    (single,), (bits,) = struct.unpack("f", packed), struct.unpack("I", packed)
    return str(int(single)) if abs(single) <= 1 << 24 and single.is_integer() else f"f{bits}"


def _plain_text(value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, str):
        return f'"{value}"'
    if isinstance(value, float):
        return _plain_real(value)
    if isinstance(value, int):
        return str(int(value))
    if isinstance(value, list):
        return "[" + "".join(_plain_text(item) + "," for item in value) + "]"
    if not isinstance(value, dict):
        raise TypeError(type(value))
    members = {key: member for key, member in value.items() if member is not None}
    if list(members) == ["path"]:
        return _plain_text(members["path"])
    return "{" + "".join(f"{key}:{_plain_text(members[key])}," for key in sorted(members)) + "}"
