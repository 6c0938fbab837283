"""Users' text as LaTeX that compiles with any engine, and without any package."""

import unicodedata
from itertools import groupby

from anyascii import anyascii

GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
SYMBOLS = "geq leq neq approx sim pm times div cdot infty to leftarrow in surd sum partial mu"
MATHS = {
    **dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", GREEK.split(), strict=True)),
    **dict(zip("≥≤≠≈∼±×÷·∞→←∈√∑∂µ", SYMBOLS.split(), strict=True)),
}
SIGNS = {
    **{sign: f"$\\{name}$" for sign, name in MATHS.items()},
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\`{}"},
    **{'"': "''", "’": "'", "–": "--{}", "—": "---{}", "−": "$-$", "°": r"$^\circ$"},
    **{"²": "$^2$", "³": "$^3$", "\xa0": "~"},
    **{letter: letter for letter in "ßæÆœŒøØłŁı"},
}
# The combining accents that LaTeX's default fonts can set on any letter.
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
LONGEST_WORD = 14


def as_latex(text: str) -> str:
    """Returns the text escaped. Under pdfLaTeX, other scripts are spelt in Latin letters."""
    words = unicodedata.normalize("NFC", text).split(" ")
    return " ".join(map(_word, words))


def _word(word: str) -> str:
    # A long word may break anywhere, since it must not stick out of its column.
    gap = r"\hspace{0pt}" if len(word) > LONGEST_WORD else ""
    parts: list[str] = []
    for is_known, run in groupby(word, lambda sign: bool(_sign(sign))):
        if is_known:
            parts += map(_sign, run)
        else:
            own = "".join(run)
            spelt = anyascii(own) or "?"
            parts.append(rf"\ifdefined\Umathchar {own}\else {as_latex(spelt)}\fi{{}}")
    return gap.join(parts)


def _sign(sign: str) -> str:
    """Returns nothing for a sign that pdfLaTeX lacks."""
    if sign in SIGNS or sign.isascii():
        return SIGNS.get(sign, sign)
    parts = unicodedata.normalize("NFD", sign)
    if parts[0].isascii() and parts[1:] in ACCENTS:
        return f"\\{ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return ""
