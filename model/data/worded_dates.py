"""Dates with the name of a month or a time zone, rewritten in the forms that `dates` reads."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

import pyarrow.compute as pc

from model.data.cells import Texts, as_texts

# Without accents. Slavic languages and Finnish inflect a month within a date.
_MONTH_NAMES = """
january february march april may june july august september october november december
januar/janner/jan februar/feber marz/maerz/mrz april mai juni juli august september oktober november dezember
janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre
enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre diciembre
janeiro fevereiro marco abril maio junho julho agosto setembro outubro novembro dezembro
gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
januari februari maart/mrt april mei juni juli augustus september oktober november december
januari februari mars/marts april maj juni juli augusti september oktober november desember
ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie
styczen/stycznia luty/lutego marzec/marca kwiecien/kwietnia maj/maja czerwiec/czerwca lipiec/lipca
    sierpien/sierpnia wrzesien/wrzesnia pazdziernik/pazdziernika listopad/listopada grudzien/grudnia
leden/ledna unor/unora brezen/brezna duben/dubna kveten/kvetna cerven/cervna cervenec/cervence
    srpen/srpna zari rijen/rijna listopad/listopadu prosinec/prosince
tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesakuuta heinakuuta
    elokuuta syyskuuta lokakuuta marraskuuta joulukuuta
январь/января февраль/февраля март/марта апрель/апреля маи/мая июнь/июня июль/июля
    август/августа сентябрь/сентября октябрь/октября ноябрь/ноября декабрь/декабря
"""
_ZONE_HOURS = {
    "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3,
    "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
    "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
_WORD = r"[^\W\d_]"
_WEEKDAY = rf"(?:{_WORD}+(?:-feira)?\.?,? (?:den |le )?)??"
_DAY = r"(?P<day>\d{1,2})(?:\.|er|º|°|st|nd|rd|th)?"
_MONTH = rf"(?P<month>{_WORD}{{3,}})\.?"
_TIME = r"(?: ?[гr]\.?)?(?:(?:,? (?:(?:at|um|à|a las|às|alle|om|kl\.?) )?|:)(?P<time>\d{1,2}:\d\d.*?)(?: Uhr)?)?"
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        rf"{_WEEKDAY}{_DAY}[-/ ]?(?:de |of )?{_MONTH}[-/, ]*(?:del? )?(?P<year>\d{{4}}|\d\d)",
        rf"{_WEEKDAY}{_MONTH} {_DAY},? (?P<year>\d{{4}})",
        rf"{_MONTH}[- ](?:del? )?(?P<year>(?:19|20)\d\d)",
    )
]
_ZONE = re.compile(
    r"(?P<moment>[^:]*\d:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[AaPp][Mm])?) ?(?P<name>Z|(?![AP]M)[A-Z]{3,4})? ?"
    r"(?:(?P<sign>[-+−])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?(?: ?\(.+\)|\[.+\])?"
)
_NEEDS_REWRITING = r"\pL{3}|:\d\d(?:\.\d+)? ?(?:[AaPp][Mm] ?)?[-+−]\d\d?$"


@cache
def _months() -> dict[str, int]:
    """Each name, and each of its abbreviations that fits one month only."""
    names = {name: index % 12 + 1 for index, own in enumerate(_MONTH_NAMES.split()) for name in own.split("/")}
    fitting = defaultdict(set)
    for name, month in names.items():
        for length in range(3, len(name)):
            fitting[name[:length]].add(month)
    # Only the Finnish November also starts with "mar".
    return {start: min(months) for start, months in fitting.items() if len(months) == 1} | {"mar": 3} | names


def _month(word: str) -> int | None:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return _months().get("".join(letter for letter in letters if not unicodedata.combining(letter)))


def rewritten(cell: str) -> str:
    """`5. März 2024 14:30 CET` is `2024-03-05 14:30+01:00`. What is no such date stays as it is."""
    text = " ".join(unicodedata.normalize("NFC", cell).split())
    for form in _FORMS:
        if (match := form.fullmatch(text)) and (month := _month(match["month"])):
            year, day = int(match["year"]), int(match.groupdict().get("day", 1))
            if len(match["year"]) == 2:
                year += 2000 if year < 30 else 1900
            text = f"{year:04}-{month:02}-{day:02} {match['time'] or ''}".rstrip()
            break
    return _with_offset(text)


def _with_offset(text: str) -> str:
    match = _ZONE.fullmatch(text) if ":" in text else None
    if match is None or not (match["sign"] or match["name"]):
        return text
    if not match["sign"]:
        return f"{match['moment']}{_ZONE_HOURS.get(match['name'], 0):+03}:00"
    return f"{match['moment']}{'+' if match['sign'] == '+' else '-'}{match['hours']:0>2}:{match['minutes'] or '00'}"


def all_rewritten(texts: Texts) -> Texts:
    needs = pc.match_substring_regex(texts, _NEEDS_REWRITING)
    if not pc.any(needs).as_py():
        return texts
    return pc.replace_with_mask(texts, needs, as_texts([rewritten(cell) for cell in texts.filter(needs).to_pylist()]))
