"""Text files as people save them."""

from charset_normalizer import from_bytes

# What Windows' editors and shells save. Among all encodings, a short file is often misread.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def decode(raw: bytes) -> str:
    """Return the text of a file, or raise `UnicodeError` if it holds none."""
    match = from_bytes(raw, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        raise UnicodeError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return str(match)
