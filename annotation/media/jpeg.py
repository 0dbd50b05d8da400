"""Takes a JPEG's metadata out without decoding it, so that not one pixel changes."""

import re

START = b"\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"
END, SCAN = 0xD9, 0xDA
# Frames, Huffman tables, quantisation tables, the restart interval and scans: all that a picture needs.
KEPT = {0xC0, 0xC1, 0xC2, 0xC4, 0xDB, 0xDD, SCAN}
# Within a scan, FF 00 is data and FF D0 to FF D7 are restarts.
MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")


def stripped(content: bytes) -> bytes:
    """The picture alone, without whatever follows its end. ValueError if it has no end."""
    parts, at = [START], 2
    while found := MARKER.search(content, at):
        start, marker = found.start(), found[0][1]
        if marker == END:
            return b"".join([*parts, found[0]])
        at = found.end() + max(int.from_bytes(content[start + 2 : start + 4]), 2)
        if marker == SCAN:
            at = after.start() if (after := MARKER.search(content, at)) else len(content)
        if marker in KEPT:
            parts.append(content[start:at])
    raise ValueError("it is cut off")
