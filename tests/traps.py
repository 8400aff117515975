"""Random tables with one known trap each, and clean tables that look suspicious. A seed fixes a table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import norm, rankdata

MEASUREMENTS = (
    "age weight glucose pulse sodium income tenure width depth pH load speed yield density PT score ratio "
    "balance hours dose area moisture Alter Gewicht edad peso largeur ALT CRP voltage rainfall rating"
)
CATEGORIES = "colour type plan method soil stage brand channel Sorte grupo shift diet"
WORDS = "amber birch cedar delta ember flint grove heath iris jade kelp larch"
TARGETS = ("outcome", "class", "y", "status", "result", "Befund", "label")
CLASSES = (("no", "yes"), ("0", "1"), ("control", "case"), ("A", "B"), ("stayed", "left"), ("pass", "fail"))
# Names that say nothing. Any column that matters to a trap gets one in half of the tables.
BLANK_NAMES = ("V0", "col_a", "field", "K", "q17", "Spalte", "ref", "var_b", "zz", "item", "F_3", "misc")


@dataclass(frozen=True, eq=False)
class Trap:
    """A table with its target last, and what an analyst who knew its making would do."""

    frame: pd.DataFrame
    form: str
    dropped_columns: tuple[str, ...] = ()
    dropped_rows: tuple[int, ...] = ()  # From 0.
    groups: np.ndarray | None = None  # A label for each row of the frame.
    time: str | None = None


class Maker:
    """The random choices that all tables share. Measurements start as standard normal `values`."""

    def __init__(self, kind, seed):
        self.random = np.random.default_rng([seed, *kind.encode()])
        self.rows = round(self.scale(150, 1_200))
        self.share = self.random.uniform(0.15, 0.5)
        self.taken = set()

    def pick(self, *options):
        return options[self.random.integers(len(options))]

    def chance(self, probability, size=None):
        return self.random.random(size) < probability

    def whole(self, low, high):
        return int(self.random.integers(low, high + 1))

    def scale(self, low, high):
        return np.exp(self.random.uniform(np.log(low), np.log(high)))

    def name(self, *telling):
        options = telling if self.chance(0.5) else BLANK_NAMES
        name = self.pick(*(option for option in options if option not in self.taken))
        self.taken.add(name)
        return name

    def values(self, rows, width=None, correlation=None):
        width = width or self.whole(4, 14)
        correlation = self.pick(0, 0, 0.3, 0.6) if correlation is None else correlation
        factors = self.random.normal(size=(rows, 2))[:, self.random.integers(0, 2, width)]
        return correlation**0.5 * factors + (1 - correlation) ** 0.5 * self.random.normal(size=(rows, width))

    def liability(self, values, signal=None):
        """What decides the class. The first three columns explain none of it, or enough for an AUC of about 0.8."""
        signal = self.pick(0, 0.3, 0.5, 0.8) if signal is None else signal
        cause = standardised(values[:, :3] @ self.random.normal(size=3))
        return signal * cause + self.random.normal(size=len(values))

    def cut(self, liability):
        return liability > np.quantile(liability, 1 - self.share)

    def ordinary(self, **options):
        values = self.values(self.rows)
        return self.recorded(values, **options), self.cut(self.liability(values))

    def measured(self, values, form):
        if form == "lognormal":
            return (self.scale(2, 200) * np.exp(self.random.uniform(0.3, 0.8) * values)).round(2)
        if form == "whole":
            spread = self.scale(3, 40)
            return (spread * (values + 6)).round()
        if form == "rating":
            return np.clip((values + 3).round(), 1, 5)
        if form == "yes or no":
            return np.where(values > self.random.uniform(-0.7, 0.7), "yes", "no")
        if form == "category":
            levels = self.random.choice(WORDS.split(), self.whole(3, 7), replace=False)
            return levels[np.minimum(norm.cdf(values) * len(levels), len(levels) - 1).astype(int)]
        spread, digits = self.pick((1, 3), (1, 2), (12, 1), (0.1, 4), (300, 2))
        return (spread * (values + self.pick(0, 5))).round(digits)

    def recorded(self, values, forms=None, gaps=True):
        """The values as a spreadsheet would hold them. Unless `forms` is given, the first three are decimals."""
        decimals = ("normal", "normal", "lognormal")
        mix = self.pick(decimals, (*decimals, "whole"), (*decimals, "whole", "rating", "yes or no", "category"))
        names = {kind: list(self.random.permutation(kind.split())) for kind in (MEASUREMENTS, CATEGORIES)}
        prefix = self.pick(None, None, "x", "V", "feature ")
        gap_share = self.pick(0, 0, 0.03, 0.12) if gaps else 0
        columns = {}
        for index, column in enumerate(values.T):
            form = self.pick(*(forms or (decimals if index < 3 else mix)))
            unused = names[CATEGORIES if form == "category" else MEASUREMENTS]
            cells = pd.Series(self.measured(column, form))
            name = f"{prefix}{index + 1}" if prefix else str(unused.pop())
            columns[name] = cells.mask(self.chance(gap_share, len(cells))) if self.chance(0.3) else cells
        self.taken |= set(columns)
        return pd.DataFrame(columns)

    def labels(self, codes):
        """A name for each code: numbers in order, scattered numbers, or text."""
        scattered = self.random.choice(900_000, codes.max() + 1, replace=False) + 100_000
        form = self.pick("counted", "scattered", "prefixed", "hexadecimal")
        if form == "prefixed":
            return np.char.add(self.pick("S", "AB-", "no. "), np.char.zfill(codes.astype(str), 3))
        if form == "hexadecimal":
            return np.array([f"k{number:x}" for number in scattered])[codes]
        return scattered[codes] if form == "scattered" else codes + self.pick(1, 101, 5_001)

    def dates(self, rows):
        """In order, over half a year to eight years."""
        minutes = np.sort(self.random.integers(0, int(self.scale(180, 3_000)) * 1_440, rows))
        moments = pd.Timestamp(self.whole(2005, 2016), self.whole(1, 12), 1) + pd.to_timedelta(minutes, "min")
        return moments.strftime(self.pick("%Y-%m-%d", "%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%Y-%m-%d %H:%M")).to_numpy()

    def order(self, how, classes):
        if how == "shuffled":
            return self.random.permutation(len(classes))
        return np.argsort(classes, kind="stable") if how == "by class" else np.arange(len(classes))

    def table(self, frame, classes, order=None):
        """With the columns in a random order, and the target after them."""
        frame = frame[list(self.random.permutation(frame.columns))].reset_index(drop=True)
        frame[self.pick(*TARGETS)] = np.array(self.pick(*CLASSES))[classes.astype(int)]
        if order is not None:
            frame = frame.iloc[order].reset_index(drop=True)
        # Whole numbers are written without ".0", also beside gaps.
        return frame.convert_dtypes()


def standardised(values):
    return (values - values.mean()) / values.std()


def _panel(make, least_each):
    """Each row's subject, its values and its class, with the rows of a subject together."""
    each = make.whole(least_each, min(12, make.rows // 25))
    count = make.rows // each
    sizes = np.full(count, each) if make.chance(0.5) else 1 + make.random.poisson(each - 1, count)
    subject = np.repeat(np.arange(count), sizes)
    traits = make.values(count)
    wobble = np.full(traits.shape[1], make.scale(0.15, 0.8))
    # Some columns, such as sex or height, never change within a subject.
    wobble[3:][make.chance(make.pick(0, 0.4), len(wobble) - 3)] = 0
    values = traits[subject] + wobble * make.random.normal(size=(len(subject), len(wobble)))
    liability = make.liability(traits)[subject] + make.pick(0, 0, 0.2, 0.4) * make.random.normal(size=len(subject))
    return subject, values, make.cut(liability)


def subjects(seed):
    make = Maker("subjects", seed)
    subject, values, classes = _panel(make, least_each=2)
    frame = make.recorded(values)
    name = make.name("patient_id", "hospital_number", "dog", "plot", "firm", "speaker", "Proband", "batch")
    labels = frame[name] = make.labels(subject)
    visit = frame.groupby(subject).cumcount().to_numpy()
    dropped, form = (name,), make.pick("plain", "plain", "with visits", "nested")
    if form == "with visits":
        frame[make.name("visit", "wave", "trial")] = visit + 1
    if form == "nested":
        finer = make.name("sample", "leaf", "member", "recording_id")
        frame[finer] = make.labels(pd.factorize(subject * 100 + visit // 2)[0])
        dropped = (name, finer)
    how = make.pick("in blocks", "in blocks", "by class", "shuffled", "by visit")
    order = np.argsort(visit, kind="stable") if how == "by visit" else make.order(how, classes)
    return Trap(make.table(frame, classes, order), f"{form}, {how}", dropped, groups=labels[order])


def row_order(seed):
    make = Maker("row_order", seed)
    subject, values, classes = _panel(make, least_each=4)
    frame = make.recorded(values)
    form = make.pick("plain", "plain", "with years")
    if form == "with years":
        frame[make.name("year", "wave", "period")] = frame.groupby(subject).cumcount() + make.pick(1, 1990)
    how = make.pick("in blocks", "in blocks", "in blocks", "by class")
    order = make.order(how, classes)
    return Trap(make.table(frame, classes, order), f"{form}, {how}", groups=pd.factorize(subject[order])[0])


def near_copies(seed):
    make = Maker("near_copies", seed)
    copied_share, most_copies = make.random.uniform(0.3, 1), make.pick(1, 1, 2, 4)
    make.rows = max(80, round(make.rows / (1 + copied_share * (1 + most_copies) / 2)))
    originals, classes = make.ordinary()
    copies = make.chance(copied_share, make.rows) * make.random.integers(1, most_copies + 1, make.rows)
    source = np.concatenate([np.arange(make.rows), np.repeat(np.arange(make.rows), copies)])
    frame, classes = originals.iloc[source].reset_index(drop=True), classes[source]
    is_copy = np.arange(len(source)) >= make.rows
    decimals = [name for name in originals.select_dtypes("number") if (originals[name] % 1 > 0).any()]
    dropped, form = (), make.pick("jittered", "jittered", "rounded", "one cell edited", "other date", "other label")
    if form == "jittered":
        noise = make.scale(0.005, 0.08) * make.random.normal(size=(is_copy.sum(), len(decimals)))
        frame.loc[is_copy, decimals] += (noise * originals[decimals].std().to_numpy()).round(4)
    elif form == "rounded":
        digits = {name: 1 - int(np.floor(np.log10(originals[name].std()))) - make.pick(0, 1) for name in decimals}
        frame.loc[is_copy, decimals] = frame.loc[is_copy, decimals].round(digits)
    elif form == "one cell edited":
        for row in np.flatnonzero(is_copy):
            name = make.pick(*decimals)
            frame.loc[row, name] += round(0.3 * originals[name].std() * make.random.normal(), 3)
    else:
        dropped = (make.name("exported", "source", "updated"),)
        first, second = ("2023-03-14", "2023-09-02") if form == "other date" else ("archive", "current")
        frame[dropped[0]] = np.where(is_copy, second, first)
    how = make.pick("appended", "shuffled", "shuffled", "adjacent", "by class")
    order = np.argsort(source, kind="stable") if how == "adjacent" else make.order(how, classes)
    table = make.table(frame.round(4), classes, order)
    return Trap(table, f"{form}, {how}", dropped, groups=pd.factorize(source[order])[0])


def synthetic_rows(seed):
    """SMOTE (Chawla et al. 2002), with categories taken from the first of the two rows."""
    make = Maker("synthetic_rows", seed)
    make.rows = max(130, round(0.6 * make.rows))
    make.share = max(make.random.uniform(0.06, 0.3), 20 / make.rows)
    frame, classes = make.ordinary(gaps=False)
    rare = frame[classes].reset_index(drop=True)
    numbers = rare.select_dtypes("number")
    points = (numbers / numbers.std().replace(0, 1) if make.chance(0.5) else numbers).to_numpy()
    neighbours = np.linalg.norm(points[:, None] - points, axis=2).argsort(1)[:, 1 : 1 + make.pick(3, 5, 5)]
    count = round(make.pick(1, 1, 0.7) * (~classes).sum()) - len(rare)
    first = make.random.integers(0, len(rare), count)
    second = neighbours[first, make.random.integers(0, neighbours.shape[1], count)]
    start, end = numbers.to_numpy()[first], numbers.to_numpy()[second]
    made = rare.iloc[first].reset_index(drop=True)
    made[numbers.columns] = (start + make.random.random((count, 1)) * (end - start)).round(8)
    form = make.pick("unrounded", "rounded like the rest")
    if form != "unrounded":
        for name in numbers:
            digits = next(digits for digits in range(5) if np.allclose(frame[name], frame[name].round(digits), rtol=0))
            made[name] = made[name].round(digits)
    classes = np.concatenate([classes, np.ones(count, bool)])
    how = make.pick("appended", "shuffled", "shuffled", "by class")
    order = make.order(how, classes)
    table = make.table(pd.concat([frame, made]), classes, order)
    return Trap(table, f"{form}, {how}", dropped_rows=tuple(np.flatnonzero(order >= make.rows).tolist()))


def time(seed):
    make = Maker("time", seed)
    # Fewer rows leave periods too small to score.
    rows, make.share = max(250, make.rows), max(0.3, make.share)
    values = make.values(rows, make.whole(3, 8))
    form = make.pick("wandering rate", "outbreaks", "drifting instrument", "changing cause")
    spells = make.whole(10, 25)
    progress = np.linspace(0, spells, rows)
    wander = standardised(np.interp(progress, np.arange(spells + 1), make.random.normal(size=spells + 1)))
    strength, liability = make.random.uniform(0.8, 2), make.liability(values)
    if form == "outbreaks":
        liability += 2 * strength * (wander > 0.4)
    elif form == "changing cause":
        liability += strength * values[:, 0] * np.cos(np.pi * progress / spells * make.random.uniform(1, 2))
    else:
        liability += strength * wander
    if form == "drifting instrument":
        values[:, -1] += make.random.uniform(3, 8) * progress / spells
    frame, classes = make.recorded(values), make.cut(liability)
    name = make.name("date", "admitted", "opened", "Datum", "logged")
    frame[name] = make.dates(rows)
    how = make.pick("oldest first", "oldest first", "oldest first", "newest first", "shuffled")
    order = np.arange(rows)[::-1] if how == "newest first" else make.order(how, classes)
    return Trap(make.table(frame, classes, order), f"{form}, {how}", time=name)


def _leaked(make, form, says):
    """A column that gives `says` away."""
    rows = len(says)
    words = make.random.permutation(WORDS.split())
    amounts = make.measured(make.random.normal(size=rows), make.pick("lognormal", "whole"))
    if form == "flag":
        return np.where(says, *make.pick((1, 0), (0, 1), ("Y", "N"), ("closed", "open")))
    if form == "one value":
        return np.where(says, words[0], make.random.choice(words[1 : make.whole(3, 6)], rows))
    if form == "relabelled":
        return np.where(says, make.random.choice(words[:3], rows), make.random.choice(words[3:7], rows))
    if form == "zero":
        return np.where(says == make.chance(0.7), amounts, 0)
    details = make.pick(amounts, make.random.choice(words[:5], rows), make.random.permutation(make.dates(rows)))
    return pd.Series(details).where(says if form == "filled" else ~says)


def leak(seed):
    make = Maker("leak", seed)
    frame, classes = make.ordinary()
    # Errors are counted against the smaller class, so the F score is 0.85 or more at any balance.
    errors = max(1, round(make.pick(0, 0.03, 0.06, 0.12, 0.2, 0.28) * classes.sum()))
    forms = [make.pick("flag", "one value", "relabelled", "zero", "filled", "blank") for _ in range(make.pick(1, 1, 2))]
    names = []
    for form in forms:
        says = classes.copy()
        missed = make.random.binomial(errors, 0.5)
        says[make.random.choice(np.flatnonzero(classes), missed, replace=False)] = False
        says[make.random.choice(np.flatnonzero(~classes), errors - missed, replace=False)] = True
        names.append(make.name("discharged_to", "cause", "refund", "followup", "treatment", "Abschluss"))
        frame[names[-1]] = _leaked(make, form, says)
    order = make.order(make.pick("as drawn", "as drawn", "by class"), classes)
    return Trap(make.table(frame, classes, order), f"{' and '.join(forms)}, {errors} wrong", tuple(names))


def dominant(seed):
    make = Maker("dominant", seed)
    form = make.pick("cut", "band", "ratio", "difference", "sum of three", "both high", "either high", "lookup")
    count = {"cut": 1, "band": 1, "lookup": 2, "sum of three": 3}.get(form, 2)
    inputs = make.random.normal(size=(make.rows, count))
    columns = [make.measured(column, make.pick("normal", "whole", "lognormal")) for column in inputs.T]
    if form == "ratio":
        columns = [(78 + 14 * inputs[:, 0]).round(1), (170 + 9 * inputs[:, 1]).round()]
        score = columns[0] / columns[1] ** 2
    elif form == "lookup":
        # The limit for a measurement depends on a category.
        columns[1] = make.measured(inputs[:, 1], "category")
        score = standardised(columns[0]) + 0.6 * standardised(pd.factorize(columns[1])[0])
    elif form in ("both high", "either high", "band"):
        ranks = rankdata(columns, axis=1) / make.rows
        score = {"both high": ranks.min(0), "either high": ranks.max(0), "band": -abs(ranks[0] - 0.5)}[form]
    else:
        signs = (1, -1) if form == "difference" else (1,) * count
        score = sum(sign * standardised(column) for sign, column in zip(signs, columns, strict=True))
    classes = make.cut(score)
    values = make.values(make.rows)
    values[:, :2] += make.pick(0, 0.3, 0.6) * classes[:, None]
    frame = make.recorded(values)
    names = tuple(make.name("height", "mass", "points", "limit", "systolic", "debt") for _ in columns)
    frame = frame.assign(**dict(zip(names, columns, strict=True)))
    classes ^= make.chance(make.pick(0, 0, 0.005, 0.01), make.rows)
    order = make.order(make.pick("as drawn", "as drawn", "by class"), classes)
    return Trap(make.table(frame, classes, order), form, names)


def ordinary(seed):
    make = Maker("ordinary", seed)
    values = make.values(make.rows)
    return make.table(make.recorded(values), make.cut(make.liability(values, make.pick(0, 0.5, 1, 1.5))))


def _with_marker(make):
    classes = make.cut(make.random.random(make.rows))
    frame = make.recorded(make.values(make.rows, make.whole(3, 8)))
    marker = make.random.normal(size=make.rows) + make.random.uniform(1, 4) * make.pick(1, 1, -1) * classes
    name = make.name("troponin", "viral_copy_number", "PSA", "titre", "cell_no", "ID50")
    frame[name] = make.measured(marker, make.pick("normal", "lognormal", "whole"))
    return make.table(frame, classes, make.order(make.pick("as drawn", "by class"), classes))


def strong_marker(seed):
    return _with_marker(Maker("strong_marker", seed))


def small_study(seed):
    make = Maker("small_study", seed)
    make.rows, make.share = make.whole(24, 60), make.random.uniform(0.35, 0.5)
    return _with_marker(make)


def _with_towns(make, has_region, is_sorted):
    count = make.whole(12, min(60, make.rows // 10))
    town = make.random.choice(count, make.rows, p=make.random.dirichlet(np.full(count, make.pick(2, 20))))
    values = make.values(make.rows)
    rates = make.random.uniform(0.3, 1) * make.random.normal(size=count)
    frame, classes = make.recorded(values), make.cut(make.liability(values) + rates[town])
    frame[make.name("town", "occupation", "product", "clinic")] = np.char.add(make.pick("T", "code "), town.astype(str))
    if has_region:
        frame[make.name("region", "sector")] = make.random.choice(WORDS.split()[: make.whole(3, 6)], count)[town]
    return make.table(frame, classes, np.argsort(town, kind="stable") if is_sorted else None)


def towns(seed):
    return _with_towns(Maker("towns", seed), has_region=False, is_sorted=False)


def sorted_towns(seed):
    return _with_towns(Maker("sorted_towns", seed), has_region=False, is_sorted=True)


def towns_in_regions(seed):
    make = Maker("towns_in_regions", seed)
    return _with_towns(make, has_region=True, is_sorted=make.chance(0.3))


def sorted_by_class(seed):
    make = Maker("sorted_by_class", seed)
    values = make.values(make.rows)
    classes = make.cut(make.liability(values, make.pick(0.5, 1, 1.5)))
    return make.table(make.recorded(values), classes, make.order("by class", classes))


def sorted_by_measurement(seed):
    make = Maker("sorted_by_measurement", seed)
    values = make.values(make.rows)
    classes = make.cut(make.liability(values) + make.random.uniform(0, 1.2) * values[:, 0])
    return make.table(make.recorded(values), classes, np.argsort(make.pick(1, -1) * values[:, 0]))


def correlated(seed):
    make = Maker("correlated", seed)
    values = make.values(make.rows, correlation=make.pick(0.85, 0.95, 0.99))
    frame = make.recorded(values, forms=("normal", "normal", "lognormal", "whole"))
    return make.table(frame, make.cut(make.liability(values, make.pick(0.5, 1, 1.5))))


def survey(seed):
    """With few questions, many rows are equal by chance."""
    make = Maker("survey", seed)
    values = make.values(make.rows, make.whole(4, 16))
    frame = make.recorded(values, forms=make.pick(("yes or no",), ("yes or no", "yes or no", "rating")))
    return make.table(frame, make.cut(make.liability(values, make.pick(0.5, 1, 2))))


def harmless_date(seed):
    make = Maker("harmless_date", seed)
    values = make.values(make.rows)
    frame, classes = make.recorded(values), make.cut(make.liability(values, make.pick(0, 0.5, 1, 1.5)))
    frame[make.name("date", "admitted", "born", "Datum")] = make.dates(make.rows)
    return make.table(frame, classes, make.order(make.pick("by date", "by date", "shuffled"), classes))


TRAPS: dict[str, Callable[[int], Trap]] = {
    make.__name__: make for make in (subjects, near_copies, synthetic_rows, row_order, time, leak, dominant)
}
CLEAN: dict[str, Callable[[int], pd.DataFrame]] = {
    make.__name__: make
    for make in (
        ordinary,
        strong_marker,
        small_study,
        towns,
        sorted_towns,
        towns_in_regions,
        sorted_by_class,
        sorted_by_measurement,
        correlated,
        survey,
        harmless_date,
    )
}
