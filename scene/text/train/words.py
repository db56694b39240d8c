"""What the screens say: real captions in many languages, and codes and numbers that no spelling helps with."""

import gettext
import random
import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from random import choice, randint
from random import random as chance

import alphabet
import sources

LANGUAGES = ("de de de fr fr fr es es es pt it nl pl pl cs cs cs sk hu ro tr tr sv da nb fi et lv lt hr sl is ca eo cy "
             "ru ru ru ru uk uk bg sr be mk el el el el").split()
LOOK_ALIKES = ["1lI|i!jtT7", "0OoQD", "5Ss", "8B36", "2Zz", "9gq", "6bG", "ce", "ao", "uvy", "nh", "ft", "Cc", "Vv", "Ww", "Xx", "Uu", "Pp", "Kk", "EF",
               ("rn", "m"), ("cl", "d"), ("vv", "w"), ".,", ":;", "-_~=", "([{", ")]}"]
# Characters that many fonts draw almost alike.
TWINS = ["0O", "1lI"]
# Letters that differ by a small mark.
MARKED = ["iííîïìı", "iíî", "uüúùû", "lłt", "eéèêëě", "aáàâäã", "oóöôő", "nñńň", "zżźž", "IİÍÎ", "UÚÜ", "AÀÁÄ", "ГҐ", "ЗЭ", "ий", "шщ", "φψ", "ιί", "αά"]
PRINTABLE = string.ascii_letters + string.digits + string.punctuation
UNITS = ["%", " %", " GiB", " MB", " kB", "GB", " ms", "s", " m", "°C", "°", " €", " MHz", "px", " pt", "K", "M", "x", " V", " ₽", "‰", " m²"]


@cache
def captions(language: str) -> list[str]:
    """The translations of a language's catalogues, or for English their originals."""
    found: set[str] = set()
    for package in sources.CATALOGUES:
        for path in sources.files(package, r"\.mo$"):
            if path.parent.parent.name != ("de" if language == "en" else language):
                continue
            with path.open("rb") as file:
                catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
            for original, translated in catalogue.items():
                if original and isinstance(original, str):
                    text = original.split("\4")[-1] if language == "en" else translated
                    found.update(" ".join(re.sub(r"%[-\d$.]*l*\w|<[^>]*>|[_&](?=\w)", "", line).split()) for line in text.splitlines()[:2])
    return sorted(text for text in found if text)


@cache
def dictionary() -> list[str]:
    return [word for word in sources.files("wamerican", "^american-english$")[0].read_text().split() if "'" not in word]


@cache
def by_letter() -> list[list[str]]:
    """For each letter beyond ASCII, real words that have it. Rare letters are drawn as often as common ones."""
    having = defaultdict(list)
    for word in sorted({word for language in set(LANGUAGES) for text in captions(language) for word in text.split()}):
        for letter in sorted(set(word.lower()).intersection(alphabet.LATIN + alphabet.CYRILLIC + alphabet.GREEK + "ßı¿¡")):
            having[letter].append(word)
    return list(having.values())


@cache
def arabic_forms() -> dict[tuple[str, str], str]:
    forms = (unicodedata.decomposition(chr(c)).split() + [chr(c)] for c in [*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5)])
    return {(chr(int(form[1], 16)), form[0]): form[2] for form in forms if len(form) == 3}


def join_arabic(text: str) -> str:
    """Arabic letters in their joined forms, from left to right."""
    forms, drawn, joined = arabic_forms(), "", False
    for char, following in zip(text, text[1:] + " ", strict=True):
        joins = (char, "<initial>") in forms and (following, "<final>") in forms
        drawn = forms.get((char, [["<isolated>", "<initial>"], ["<final>", "<medial>"]][joined][joins]), char) + drawn
        joined = joins
    return drawn


def some(letters: str, least: int, most: int) -> str:
    return "".join(random.choices(letters, k=randint(least, most)))


def number() -> str:
    value = randint(0, 10 ** choice([1, 1, 2, 2, 3, 4, 5, 7]))
    text = f"{value:,}".replace(",", choice(["", "", "", ",", ",", ".", " ", "'"]))
    if chance() < .4:
        text = choice([text, text, text, text, "0", ""]) + choice("...,") + some(string.digits, 1, 4)
    if chance() < .15:
        text = choice("$$$€€£¥₹#") + text
    if chance() < .3:
        text = choice(["-", "-", "-", "-", "−", "+", "+", "<", ">", "~", "±", "≤", "≥", "< ", "= "]) + text
    if chance() < .2:
        text += choice(UNITS)
    return f"({text})" if chance() < .04 else text


def code() -> str:
    def word() -> str:
        return choice(dictionary()).lower()[:randint(2, 8)]

    def two() -> str:
        return f"{randint(0, 59):02}"
    return choice([
        lambda: some(string.ascii_uppercase + string.digits, 2, 9), lambda: some(string.ascii_letters + string.digits, 2, 9),
        lambda: "".join(choice(choice(LOOK_ALIKES[:22])) for _ in range(randint(2, 8))), lambda: some("0O1lI5S8B2Zo", 2, 6),
        lambda: some(string.ascii_uppercase, 1, 4) + choice(["", "", "-", "_"]) + some(string.digits + "0011", 1, 5),
        lambda: some(string.ascii_lowercase, 2, 4) + some("1l0o", 1, 2), lambda: choice([word(), word().upper()])[:5] + some("0O1Il5S8Bo", 1, 2),
        lambda: choice([word(), word().upper()]) + choice(["", "", "-", "_"]) + some(string.digits + "0011", 1, 3), lambda: some(PRINTABLE, 1, 8),
        lambda: choice(["0x", "", "#"]) + some(choice(["0123456789abcdef", "0123456789ABCDEF"]), 2, 10),
        lambda: ".".join(str(randint(0, choice([9, 30, 255]))) for _ in range(randint(2, 4))),
        lambda: choice(":::-/.").join(two() for _ in range(randint(2, 3))) + choice(["", "", " AM", " PM"]),
        lambda: choice(["/", "~/", "C:\\", "https://", "", "./", "--"]) + choice("//\\._-").join(word() for _ in range(randint(1, 3))),
        lambda: word() + choice("@=.:_(") + word() + choice(["", ".com", ")", "$", "#", ";"]),
        lambda: choice(["Ctrl+", "Alt+", "Shift+Ctrl+", "F"]) + some(string.ascii_uppercase + string.digits, 1, 1),
        lambda: choice(["[%s]", "(%s)", "<%s>", '"%s"', "'%s'", "{%s}", "“%s”", "[ %s ]", "«%s»", "*%s"]) % word(),
        lambda: word()[:4] + some("0O1l", 1, 2), lambda: word().upper()[:3] + some("0O1I", 1, 2), lambda: word() + choice("._-") + word()[:3],
        lambda: some(string.ascii_letters + string.digits * 4, 1, 1), lambda: some(string.ascii_lowercase, 2, 4),
        lambda: choice([choice("•●*") * randint(3, 10), f"{word()} {choice(alphabet.SIGNS + '&|/-—=+')} {word()}", word() + choice(alphabet.SIGNS)]),
    ])()


def misspell(text: str, groups: Sequence[Sequence[str]]) -> str:
    """A look-alike in a word keeps the network from trusting its spelling."""
    group = choice([g for g in groups if any(c in text for c in g)] or [text[0]])
    old = choice([c for c in group if c in text])
    at = choice([m.start() for m in re.finditer(re.escape(old), text)])
    return text[:at] + choice(group) + text[at + len(old):]


def swap_twins(text: str) -> str:
    """A network that never sees a letter among digits reads 7O as 70, and is sure of it."""
    return "".join(choice(next((group for group in TWINS if char in group), char)) for char in text)


def excerpt(language: str) -> str:
    words = choice(captions(language)).split()
    count = choice([1, 1, 2, 2, 3, 4, 6])
    first = 0 if chance() < .6 else randint(0, max(0, len(words) - count))
    return " ".join(words[first:first + count])


def other_script(language: str) -> str:
    text = excerpt(language)[:randint(2, 14)]
    return join_arabic(text) if language in ("ar", "fa") else text


def unspelt() -> str:
    kind = chance()
    if kind < .11:
        return choice([some(string.digits, 1, 1), some(string.digits, 1, 2), some(string.digits, 1, 3), some(string.ascii_letters, 1, 2)])
    if kind < .31:
        return number()
    if kind < .43:
        return some(string.digits + "0001111", 2, 5)
    return " ".join(code() for _ in range(choice([1, 1, 2])))


def caption() -> str:
    kind = chance()
    if kind < .48:
        spoil = chance()
        return swap_twins(unspelt()) if spoil < .3 else misspell(unspelt(), LOOK_ALIKES[:6]) if spoil < .36 else unspelt()
    if kind < .62:
        text = excerpt("en")
    elif kind < .67:
        text = " ".join(random.choices(dictionary(), k=randint(1, 3)))
    elif kind < .91:
        text = excerpt(choice(LANGUAGES))
    elif kind < .98:
        text = " ".join(choice(choice(by_letter())) for _ in range(randint(1, 2)))
    else:
        text = some(choice([alphabet.LATIN + "ßıİ" + string.ascii_lowercase, alphabet.CYRILLIC + "аеорсу", alphabet.GREEK + "οκς"]), 2, 7)
        text = text.upper() if chance() < .3 else text
    if chance() < .25:
        text = choice([str.upper, str.title, str.title, str.capitalize])(text)
    if chance() < .06:
        text = swap_twins(text)
    if chance() < .06:
        text = misspell(text, LOOK_ALIKES)
    if not text.isascii() and chance() < .3:
        text = misspell(text, MARKED)
    if chance() < .15:
        text += choice([":", ":", " - " + excerpt("en"), "...", "…", " " + number(), " " + code(), ".", "?", "!", ","])
    return text
