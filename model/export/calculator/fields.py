"""What the calculator knows of the table's columns: common levels and rounded ranges, and nothing of a single row."""

import math
from collections.abc import Collection
from functools import cached_property

import numpy as np

from model.data import numbers
from model.data.cells import as_texts
from model.data.column import Column
from model.data.edits import range_names, unedited_column
from model.data.formulas.columns import inputs_of
from model.data.formulas.steps import formula_steps
from model.data.formulas.syntax import parse
from model.data.ticked import yes_or_no
from model.data.units import name_and_unit
from model.experiment.portable import Plain
from model.experiment.study import Study
from model.experiment.tasks import ALL_ROWS

FEWEST_NAMED = 3  # Rows, or subjects where rows are grouped. A rarer level could single out a person.
BLANK = -1


class Fields:
    def __init__(self, study: Study) -> None:
        self.study, self.table, self.recipe = study, study.draft.table, study.recipe
        training = study.data.train_rows(ALL_ROWS)
        self.rows, self.units = study.dataset.rows[training], study.dataset.units[training]
        self.formulas = {formula.name: formula.text for formula in self.recipe.shaping.formulas}
        self.inputs = inputs_of(self.recipe.shaping.formulas, self.table.by_name)
        self.named = {name: self._named(self.table[name]) for name in self.behind(study.dataset.columns)}

    def behind(self, names: Collection[str]) -> list[str]:
        """These columns and all that they are computed from, in the table's order, which puts inputs first."""
        wanted = {own for name in names for own in (name, *self.inputs.get(name, ()))}
        return [name for name in self.table.names if name in wanted]

    def _named(self, column: Column) -> list[int]:
        """The levels or options that the page may name."""
        if column.ticks is not None:
            counts = [len(np.unique(self.units[ticks > 0])) for ticks in yes_or_no(column, self.rows)]
            return [option for option, count in enumerate(counts) if count >= FEWEST_NAMED]
        if not column.has_levels:
            return []
        if column.uncut is not None or (column.name in self.formulas and column.levels == ["no", "yes"]):
            return list(range(column.distinct))
        codes = np.unique(np.column_stack([column.values[self.rows], self.units]), axis=0)[:, 0].astype(int)
        common = np.flatnonzero(np.bincount(codes[codes >= 0]) >= FEWEST_NAMED).tolist()
        if column.kind != "text":
            return common
        # Of free text, only what the user wrote into a formula is named.
        parsed = (parse(formula, self.table.by_name) for formula in self.formulas.values())
        written = {text.lower() for formula in parsed for text in formula.texts.values()}
        return [code for code in common if column.levels[code].lower() in written]

    def withholds(self, name: str) -> bool:
        column = self.table[name]
        if column.ticks is not None:
            return len(self.named[name]) < len(column.ticks.options)
        return column.has_levels and bool(np.setdiff1d(column.values[self.rows], [BLANK, *self.named[name]]).size)

    @cached_property
    def _features(self) -> list[tuple[Plain, list[int]]]:
        """For each feature, how the page reads it from its column, and the codes that this can give."""
        readings: list[tuple[Plain, list[int]]] = []
        for name in self.study.dataset.columns:
            column, named = self.table[name], self.named[name]
            if column.ticks is not None:
                for option in range(len(column.ticks.options)):
                    place = named.index(option) if option in named else None
                    readings.append(({"column": name, "part": "option", "option": place}, [0, 1]))
                continue
            readings.append(({"column": name, "part": "level" if column.has_levels else "number"}, named))
            if column.kind == "date":
                readings.append(({"column": name, "part": "month"}, list(range(12))))
                readings.append(({"column": name, "part": "weekday"}, list(range(7))))
        return readings

    @property
    def codes(self) -> dict[int, list[int]]:
        return {index: codes for index, (_, codes) in enumerate(self._features)}

    def reading(self, feature: int) -> Plain:
        return self._features[feature][0]

    @property
    def harmless_rules(self) -> list[str]:
        """A rule on another column may name a person, such as one who withdrew."""
        return [
            rule
            for rule in self.recipe.shaping.rules
            if all(
                name in self.named and not self.withholds(name)
                for name in parse(rule, self.table.by_name).columns.values()
            )
        ]

    def described(self, name: str) -> Plain:
        column, named = self.table[name], self.named[name]
        field: Plain = {"name": name, "title": name, "unit": "", "kind": "choice"}
        if column.ticks is not None:
            return field | {"kind": "ticks", "levels": [column.ticks.options[option] for option in named]}
        if name in self.formulas:
            field["formula"] = formula_steps(self.formulas[name], self.table.by_name, self.named)
        if column.has_levels:
            field |= {"levels": [column.levels[code] for code in named], "isText": column.kind == "text"}
        if column.uncut is not None:
            return field | self._number(column, column.uncut[self.rows]) | self._cuts(column)
        if column.has_levels:
            return field | ({"levelOfValue": self._levels_of_values(column)} if name in self.formulas else {})
        values = column.values[self.rows]
        return field | (_date(values) if column.kind == "date" else self._number(column, values))

    def _number(self, column: Column, values: np.ndarray) -> Plain:
        edit, (title, unit) = self.recipe.column(column.name), name_and_unit(column.name)
        markers = numbers.parse(as_texts([*edit.missing, *self.table.style.missing]), ".")
        gaps = sorted(map(float, {*column.no_answer, *(edit.codes or ()), *markers[np.isfinite(markers)]}))
        return {"kind": "number", "title": title, "unit": unit, "gaps": gaps, "range": rounded_range(values)}

    def _cuts(self, column: Column) -> Plain:
        edit = self.recipe.column(column.name)
        cuts, renames = sorted(set(edit.cuts)), dict(edit.renames)
        names = [renames.get(name, name) for name in range_names(cuts)]
        return {"cuts": cuts, "levelOfRange": [column.levels.index(name) if name else BLANK for name in names]}

    def _levels_of_values(self, column: Column) -> list[tuple[float, int]]:
        """For a computed category, which result of its formula gives which level."""
        results = unedited_column(self.study.draft.source.table, self.recipe, column.name).as_floats()
        places = {code: place for place, code in enumerate(self.named[column.name])} | {BLANK: BLANK}
        pairs = np.unique(np.column_stack([results, column.values])[~np.isnan(results)], axis=0).tolist()
        return [(result, places[code]) for result, code in pairs if code in places]


def rounded_range(values: np.ndarray) -> tuple[float, float] | None:
    """Widened to round numbers, since the lowest and the highest value each belong to one row."""
    if np.isnan(values).all():
        return None
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    tenth = ((high - low) or abs(high) or 1) / 10
    power = 10.0 ** math.floor(math.log10(tenth))
    step = max((size * power for size in (2, 5) if size * power <= tenth), default=power)
    ends = math.floor(round(low / step, 9)) * step, math.ceil(round(high / step, 9)) * step
    return float(f"{ends[0]:.15g}"), float(f"{ends[1]:.15g}")


def _date(days: np.ndarray) -> Plain:
    """Its range is widened to whole months."""
    days = days[~np.isnan(days)]
    if not len(days):
        return {"kind": "date", "hasTime": False, "range": None}
    months = np.floor([days.min(), days.max()]).astype("datetime64[D]").astype("datetime64[M]")
    first, after = (months + np.array([0, 1], "timedelta64[M]")).astype("datetime64[D]").astype(int).tolist()
    return {"kind": "date", "hasTime": bool(np.any(days % 1)), "range": (first, after - 1)}
