"""The fonts, icons and words to draw with. They are the work of their packages' authors."""

import os
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

WORK = Path(os.environ.get("READER_WORK", "work"))
# The versions of Debian 12's packages, and of the npm packages that hold Google Fonts.
DEBIAN, NPM = (dict(line.split("=") for line in (Path(__file__).parent / name).read_text().split()) for name in ("packages.txt", "web-fonts.txt"))

# How often each family is drawn, its package, and its files. The families of bench/words are in neither list.
Family = tuple[float, str, str]
TRAINING: list[Family] = [
    (8, "fonts-liberation2", r"Sans-Regular"), (4, "fonts-liberation2", "Sans-"), (3, "fonts-liberation2", "Mono-"), (3, "fonts-liberation2", "Serif-"),
    (7, "fonts-dejavu-core", r"Sans(-Bold)?\."), (4, "fonts-dejavu-core", "SansMono"), (1, "fonts-dejavu-core", "Serif"),
    (2, "fonts-dejavu-extra", "SansCondensed|Sans-Oblique"), (4, "fonts-open-sans", r"-(Regular|Semibold)\."),
    (3, "fonts-open-sans", r"-(Bold|Italic|Light|CondBold|ExtraBold)\."), (5, "fonts-noto-core", r"NotoSans(Display)?-(Regular|Bold|Italic)\."),
    (1, "fonts-noto-core", r"NotoSerif-"), (5, "fonts-roboto-unhinted", r"Roboto(Condensed)?-(Regular|Medium|Bold|Italic|Light)\."),
    (4, "fonts-inter", r"Inter-(Regular|Medium|Bold|Light|Italic|ExtraBold)\."), (3, "fonts-lato", r"-(Regular|Bold|Italic|Light|Black)\."),
    (5, "fonts-cantarell", r"-(Regular|Bold)"), (1, "fonts-cantarell", r"-(Light|ExtraBold)"), (3, "fonts-crosextra-carlito", ""),
    (5, "fonts-wine", "tahoma"), (2, "fonts-wine", r"^(sserif[ef][er]?|vgasys|vgafix|coure)\.fon"),
    (2, "fonts-go", r"Go-(Regular|Medium|Bold)\."), (1, "fonts-go", r"Go-Mono(-Bold)?\."), (2, "fonts-noto-mono", "Mono"), (2, "fonts-hack", ""),
    (2, "fonts-inconsolata", ""), (3, "fonts-urw-base35", r"NimbusSans(Narrow)?-(Regular|Bold)\.otf"), (1, "fonts-urw-base35", r"MonoPS-(Regular|Bold)\.otf"),
    (2, "fonts-urw-base35", r"(C059-Roman|P052-Roman|Bookman-Light|NimbusRoman-Regular|Gothic-Book|Gothic-Demi)\.otf"),
    (2, "fonts-mplus", r"Mplus[12]-(Regular|Medium|Bold)\."), (1, "fonts-mplus", r"CodeLatin\d+-(Regular|Medium|Bold)\."),
    (1, "fonts-league-mono", r"-(Narrow)?(Regular|Medium|Bold)\."), (1, "fonts-anonymous-pro", r"Pro( B)?\.ttf"),
    (1, "fonts-fantasque-sans", r"-(Regular|Bold)\.ttf"), (.5, "fonts-agave", ""), (.5, "fonts-hermit", ""), (.5, "fonts-monoid", "Monoid-"),
    (1, "fonts-b612", r"-(Regular|Bold)\."), (1, "fonts-tuffy", r"Tuffy(_Bold)?\.ttf"),
    (1, "fonts-play", r"\.ttf"), (1, "fonts-roboto-slab", r"-(Regular|Bold)\."), (1, "fonts-linuxlibertine", r"Lin(Libertine|Biolinum)_RB?\."),
    (1, "fonts-quicksand", r"-(Regular|Medium|Bold)\."), (2, "fonts-freefont-ttf", r"Free(Sans|SansBold|Serif|MonoBold|Mono)\."),
    (1.5, "fonts-sora", r"-(Regular|SemiBold|Light)\."), (1, "fonts-league-spartan", r"-(Regular|Medium|Bold)\."), (.5, "fonts-comic-neue", r"-(Regular|Bold)\."),
    (.5, "fonts-vollkorn", r"-(Regular|Bold)\."), (1, "fonts-adf-gillius", r"-(Regular|Bold)\."), (1, "fonts-adf-universalis", r"-(Regular|Bold|Cond)\."),
    (1, "fonts-adf-switzera", r"-(Regular|Bold|Ext|Light)\."), (1, "fonts-arkpandora", r"^(Veranda|Aerial)(Bd)?\."), (1, "fonts-pc", r"IBM_(VGA[89]|EGA8|MDA)\."),
    (1, "fonts-unifont", r"^unifont\.otf"), (1, "fonts-vlgothic", ""), (1, "fonts-wqy-microhei", ""), (1, "fonts-ipafont-gothic", ""),
    (1, "fonts-cmu", r"cmun(ss|sx|rm|tt|bmr)\."), (.5, "fonts-jura", "Medium|Bold"), (.5, "fonts-comfortaa", "Regular|Bold"),
    (1, "fonts-courier-prime", r"Prime( Code| Sans)?\."), (1, "fonts-tiresias", r"(pc|info)font\."), (.5, "fonts-junction", ""),
    (.5, "fonts-national-park", "Regular"), (.5, "fonts-dosis", "Medium|SemiBold"), (1, "fonts-morisawa-bizud-gothic", ""),
    (1, "fonts-naver-d2coding", ""), (.5, "fonts-allerta", "medium"), (2, "fonts-nanum", r"Nanum(Barun)?Gothic(Bold)?\."),
    (4, "fonts-noto-extra", r"^NotoSans(Mono|Display)?-(SemiCondensed|Condensed|Medium|SemiBold|Light)(Medium|Bold)?\."),
    (1, "fonts-gfs-neohellenic", r"Neohellenic(Bold)?\."), (1, "fonts-lmodern", r"^lm(sans10|sansquot8|mono10|monoltcond10)-(regular|bold)\."),
    (.7, "fonts-sil-gentiumplus", r"Plus-(Regular|Bold)\."), (1, "fonts-motoya-l-cedar", ""), (1, "fonts-sawarabi-gothic", ""),
    (1, "fonts-tlwg-garuda-ttf", ""), (1, "fonts-tlwg-loma-ttf", ""), (1, "fonts-tlwg-laksaman-ttf", ""),
    (.5, "fonts-ocr-b", r"OCRB\."), (.5, "fonts-monofur", "55"),
    (.7, "fonts-smc-manjari", "Regular|Bold"), (.5, "fonts-yrsa-rasa", r"Yrsa-(Regular|Bold)\."), (.5, "fonts-oldstandard", "Regular|Bold"),
    (.7, "fonts-mph-2b-damase", ""), (.7, "fonts-averia-sans-gwf", r"-(Regular|Bold)\."), (.5, "fonts-gemunu-libre", "Regular|Medium"),
    (3, "xfonts-base", r"^(6x1[023]|[789]x1[3458]|10x20)B?\.pcf"), (1, "xfonts-terminus", r"ter-u(1[2468]|2[04])._unicode"),
    (2, "xfonts-75dpi", r"^(helv[RB]|lu[RB]S|cour[RB]|timR)1[0248]\.pcf"),
    *((2 if re.search("ubuntu|red-hat|source|plex|mono", package) else 1, package, r"_(400Regular|[57]00[A-Za-z]+|400Regular_Italic)\.") for package in NPM),
    *((.25, package, r"_[3-7]00") for package in NPM),
]
VALIDATION: list[Family] = [
    (2, "fonts-cabin", r"-(Regular|Bold|Italic)\."), (2, "fonts-manrope", r"-(Regular|Medium|Bold)\."), (2, "fonts-mononoki", "Regular|Bold"),
    (1, "fonts-sil-andika", r"-(Regular|Bold)\."), (1, "fonts-sil-charis", r"-(Regular|Bold)\."), (1, "fonts-adf-verana", r"Sans-(Regular|Bold)\."),
]
# Fonts of the scripts that are read as unknown, by language.
_HAN: list[Family] = [(1, "fonts-droid-fallback", "Full"), (1, "fonts-wqy-microhei", ""), (.3, "fonts-unifont", r"^unifont\.otf")]
_ARABIC: list[Family] = [(2, "fonts-noto-core", r"Noto(Sans|Naskh|Kufi)Arabic-"), (1, "fonts-dejavu-core", r"Sans(-Bold)?\.")]
OTHER_SCRIPTS: dict[str, list[Family]] = {
    "zh_CN": _HAN, "zh_TW": _HAN, "ja": [*_HAN, (2, "fonts-vlgothic", ""), (1, "fonts-ipafont-gothic", ""), (1, "fonts-morisawa-bizud-gothic", "")],
    "ko": [(1, "fonts-nanum", "Gothic|Myeongjo")], "ar": _ARABIC, "fa": _ARABIC,
    "he": [(1, "fonts-noto-core", "NotoSansHebrew-"), (1, "fonts-dejavu-core", r"Sans(-Bold)?\."), (1, "fonts-liberation2", "Sans-(Regular|Bold)")],
    "th": [(1, "fonts-noto-core", "NotoSansThai-")], "hi": [(1, "fonts-noto-core", "NotoSansDevanagari-")],
}
CATALOGUES = ["libgtk-3-common", "libgtk2.0-common", "gnome-control-center-data", "nautilus-data", "vlc-l10n", "coreutils"]
ICON_THEMES = ["adwaita-icon-theme", "tango-icon-theme", "oxygen-icon-theme"]
FONT_FILE = r"\.(ttf|otf|ttc|fon|pcf\.gz)$"


def unpack(package: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        fetch = ["npm", "pack", "--silent", f"{package}@{NPM[package]}"] if package in NPM else ["apt-get", "download", f"{package}={DEBIAN[package]}"]
        subprocess.run(fetch, cwd=scratch, check=True)
        archive = next(Path(scratch).iterdir())
        folder.mkdir(parents=True)
        subprocess.run(["tar", "xf", archive, "-C", folder] if package in NPM else ["dpkg", "-x", archive, folder], check=True)


@cache
def files(package: str, *patterns: str) -> list[Path]:
    """A package's files whose names match. The package is unpacked, not installed."""
    folder = WORK / "packages" / package
    if not folder.exists():
        unpack(package, folder)
    found = sorted(f for f in folder.rglob("*") if all(re.search(p, f.name) for p in patterns) and f.is_file() and not f.is_symlink())
    if not found:
        raise FileNotFoundError(f"{package} has no file like {patterns}")
    return found
