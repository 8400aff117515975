"""The levels of a category: which spellings are one level, and which mean that a value is missing."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

ALWAYS_MISSING = frozenset(
    {"", "?", ".", "n/a", "N/A", "n.a.", "N.A.", "nan", "NaN", "NAN", "NaT", "<NA>", "\\N"}
    | {"#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!", "#NAME?"}
)
SOMETIMES_MISSING = frozenset({"NA", "na", "null", "NULL", "Null", "None", "none", "-", "--", "–", "—", "missing"})
MISSING_AMONG_NUMBERS = ALWAYS_MISSING | SOMETIMES_MISSING | {"unknown", "Unknown"}
YES = frozenset({"yes", "y", "true", "t", "1", "positive", "pos", "present", "ja", "oui", "sí", "si", "sim", "да", "+"})
NO = frozenset({"no", "n", "false", "f", "0", "-1", "negative", "neg", "absent", "nein", "non", "não", "nee", "нет"})
# Words for the class that one does not look for. They are matched without case and accents.
HEALTHY_WORDS = """
    control controls ctrl ctl hc healthy normal benign well alive living survived survivor survivors placebo sham good
    ok okay legitimate legit genuine ham unaffected uninfected nondiseased
    kontrolle kontrollen kontrollgruppe gesund gesunde gutartig benigne lebend lebt überlebt gut unauffällig
    contrôle contrôles témoin témoins sain saine sains normale normaux bénin vivant vivante bon bonne légitime
    controles sano sana sanos saludable normales benigno benigna vivo viva vivos bueno buena legítimo legítima
    controllo controlli sani buono buona legittimo controle controlo saudável sadio bom boa sănătos martor
    controlegroep gezond normaal goedaardig levend goed kontroll kontrol kontrollgrupp frisk rask godartad godartet
    levande levende kontrolli verrokki terve normaali hyvänlaatuinen elossa
    kontrola zdrowy zdrowa zdrowi prawidłowy łagodny żywy dobry zdravý zdrav normální egészséges jóindulatú
    контроль здоров здоровый здорова здоровые здоровий норма доброкачественная жив плацебо υγιής φυσιολογικό
"""
# These may stand beside such a word, as in `control group`.
NEUTRAL_WORDS = """
    group arm subject subjects patient patients person volunteer volunteers donor donors sample tissue tumor tumour
    credit risk transaction mail email matched gruppe groupe grupo gruppo groep grupa de di
"""


def tidy(label: str, decimal: str = ".") -> str:
    """One form for what looks the same, and `1` for `1.0`."""
    label = " ".join(unicodedata.normalize("NFC", label).split())
    whole = re.fullmatch(r"(-?\d+)\.0{1,2}|(-?\d+),0{1,2}|(-?\d+)" + re.escape(decimal) + "0+", label)
    # Projects of format 1 hold a workbook's 1.234 as the text `1.2340`, and know the class as `1.234`.
    return whole[whole.lastindex or 0] if whole else re.sub(r"^(-?\d+\.\d\d[1-9])0$", r"\1", label)


def match_key(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold().removesuffix(".")


def missing_levels(counts: dict[str, int], used_among_numbers: Collection[str]) -> set[str]:
    """`NA` is a region beside `EU`, and `None` a severity beside `Mild`; beside yes and no, both are gaps."""
    others = [label for label in counts if label not in SOMETIMES_MISSING]
    answers = all(label.casefold() in YES | NO or label.lstrip("-").isdigit() for label in others)
    codes = any(others) and all(label.isupper() and 2 <= len(label) <= 5 for label in others)
    return {
        label
        for label in SOMETIMES_MISSING & counts.keys() - ({"-", "--"} if "+" in counts else set())
        if (answers and (len(others) > 1 or label.casefold() != "none"))
        or (
            label.casefold() != "none"
            and not (codes and label == "NA")
            and (label in used_among_numbers or counts[label] < 0.2 * sum(counts.values()))
        )
    }


def stray_spellings(counts: dict[str, int]) -> dict[str, str]:
    """Each stray spelling, with the common one that it stands for."""
    alike = defaultdict(list)
    for label in counts:
        alike[match_key(label)].append(label)
    strays = {}
    for key, spellings in alike.items():
        # AA, Aa and aa are genotypes.
        if len(spellings) == 1 or (len(key) == 2 and key[0] == key[1]):
            continue
        common, *others = sorted(spellings, key=lambda label: (-counts[label], label))
        is_word = len(key) > 2 or key in YES | NO
        for other in others:
            if counts[other] <= 0.2 * counts[common] or (is_word and _plainly_cased(other) and _plainly_cased(common)):
                strays[other] = common
    words = {match_key(label): label for label in counts if label not in strays}
    for pair in (("yes", "no"), ("true", "false")):
        for word in pair if words.keys() >= set(pair) else ():
            strays |= dict.fromkeys(alike[word[0]], words[word])
    return strays


def _plainly_cased(label: str) -> bool:
    return label in (label.lower(), label.upper(), label.title(), label.capitalize())


def natural_order(label: str) -> tuple:
    """Numbers by size, also inside labels, so that `2` comes before `10`."""
    if re.fullmatch(r"-?\d+(\.\d+)?", label):
        return (("", float(label), ""), label)
    parts = re.split(r"(\d{1,15})", label.casefold())
    return (tuple(int(part) if index % 2 else part for index, part in enumerate(parts)), label)


def guess_positive(classes: Sequence[str], counts: Sequence[int]) -> int:
    """The class that one looks for: not the healthy one, yes rather than no, X rather than not-X, else the rarest."""
    is_healthy = [_names_the_healthy(label) for label in classes]
    if is_healthy.count(False) == 1:
        return is_healthy.index(False)
    keys = [match_key(label).strip("'\"") for label in classes]
    if len(keys) == 2:
        for index, (own, other) in enumerate((keys, keys[::-1])):
            if own in YES and not (own == "1" and other not in NO):
                return index
            if re.fullmatch(rf"(?:not|non|no|un)[-_ ]?{re.escape(own)}", other):
                return index
        for index, key in enumerate(keys):
            if key in NO - {"f", "n"} or key.endswith("negative"):
                return 1 - index
    # Among several, a class of a few rows would give curves that show nothing.
    return min(
        reversed(range(len(classes))),
        key=lambda index: (is_healthy[index], len(keys) > 2 and counts[index] < 10, counts[index]),
    )


def _names_the_healthy(label: str) -> bool:
    """All its words must fit, since `not healthy` and `poor control` mean the opposite."""
    words = _plain_words(label) - _plain_words(NEUTRAL_WORDS)
    return bool(words) and words <= _plain_words(HEALTHY_WORDS)


@lru_cache(maxsize=8)
def _plain_words(text: str) -> frozenset[str]:
    letters = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return frozenset(re.findall(r"[^\W\d_]+", "".join(own for own in letters if not unicodedata.combining(own))))
