"""Text as people save it."""

import codecs
import re
import unicodedata

MAX_BYTES = 100_000

_SAME = str.maketrans("−‐‑‒–—―", "-------", "\ufeff\u200b")


class Unreadable(ValueError):
    """A hole, a drawing or a solution cannot be read, or can be read in two ways."""


def decode(data: bytes) -> str:
    check_size(len(data))
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    readings = []
    for encoding in ("utf-16",) if wide else ("utf-8", "cp932", "euc_jp", "cp1252"):
        try:
            readings.append(data.decode(encoding))
        except UnicodeDecodeError:
            continue
        if encoding == "utf-8":
            break
    if not readings or b"\0" in data * (not wide) or data.startswith(b"%PDF"):
        raise Unreadable("this is not a text file")
    # A wrong guess turns arrows, dashes and full-width digits into strange letters.
    return min(readings, key=lambda text: len(re.findall("[^ -~\n→⇒×●○·、。]", normalise(text))))


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(f"it is larger than the limit of {MAX_BYTES // 1000} kB")


def normalise(text: str) -> str:
    """Full-width characters made narrow, one kind of dash, and LF line ends."""
    return re.sub("\r\n?", "\n", unicodedata.normalize("NFKC", text).translate(_SAME))
