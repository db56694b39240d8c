"""Writes lexicon.bin, a Bloom filter of the words in the catalogues and the dictionary. It must agree with lexicon.go."""

import hashlib
import re
import struct
import sys
from pathlib import Path

import alphabet
import words

VERSION = "lootrig lexicon 1"
PROBES, BITS_TO_A_WORD = 7, 10  # one word in 120 is then taken for a known one


def main(package: Path) -> None:
    texts = [text for language in {"en", *words.LANGUAGES} for text in words.captions(language)] + words.dictionary()
    # Words are stored in small letters, as the recogniser reads them.
    fold = str.maketrans({**alphabet.FOLDS, "\u0307": ""})  # İ in small letters has a dot of its own
    known = {word.lower().translate(fold) for text in texts for word in re.findall(r"\b[^\W\d_]{2,}\b", text)}
    bits = bytearray(len(known) * BITS_TO_A_WORD // 8)
    for word in known:
        for probe in struct.unpack_from(f"<{PROBES}I", hashlib.sha256(word.encode()).digest()):
            bits[probe // 8 % len(bits)] |= 1 << probe % 8
    (package / "lexicon.bin").write_bytes(f"{VERSION}\n".encode() + bits)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
