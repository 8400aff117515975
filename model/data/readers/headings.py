"""Two or three rows of headings, as survey tools write them and as merged cells leave them."""

from collections.abc import Sequence

from model.data.cells import name_key
from model.data.labels import MISSING_AMONG_NUMBERS
from model.data.readers.body import Body, Row, filled, is_quantity

MOST_ROWS = 3
JOINER = " - "
# What SurveyMonkey writes below a question that has a single column.
_PLACEHOLDERS = frozenset({"response", "open-ended response"})


def depth_at(rows: dict[int, Row], top: int) -> int:
    """How many rows of headings start at `top`. `rows` are the grid's first ones that hold anything, by position."""
    for depth in range(MOST_ROWS, 1, -1):
        below = [row for index, row in rows.items() if index >= top + depth]
        if below and all(index in rows for index in range(top, top + depth)):
            stack, body = _padded([rows[index] for index in range(top, top + depth)]), Body(below)
            if _ends_with_tags(stack, below[0]) or _are_nested(stack, body) or _are_questions(stack, body):
                return depth
    return 1


def names_of(stack: Sequence[Row]) -> Row:
    """One name for each column. It depends on the headings alone, so that files of one layout get the same names."""
    stack = _padded(stack)
    if _are_tags(stack[-1]):
        return stack[0]
    names = stack[-1]
    for upper in stack[-2::-1]:
        names = _joined(upper, names)
    return names


def is_last_part(wanted: str, name: str) -> bool:
    """Whether `name` is `wanted` below a wider heading."""
    return name_key(name).endswith(JOINER + name_key(wanted))


def _padded(stack: Sequence[Row]) -> list[Row]:
    width = max(map(len, stack))
    return [[cell.strip() for cell in row] + [""] * (width - len(row)) for row in stack]


def _spans(upper: Row, lower: Row) -> list[range]:
    """The columns of each heading that covers several: it is repeated, or has empty cells to its right."""
    spans: list[range] = []
    start = 0
    while start < len(upper):
        end = start + 1
        if upper[start] and lower[start] not in ("", upper[start]):
            filler = upper[start] if upper[end : end + 1] == [upper[start]] else ""
            while end < len(upper) and upper[end] == filler and lower[end]:
                end += 1
        if end - start > 1:
            spans.append(range(start, end))
        start = end
    if len(spans) > 1 and not upper[spans[-1][-1]]:
        # Nothing marks the end of the last heading. If it repeats the parts of the one before, it ends with them.
        before, last = spans[-2], spans[-1][: len(spans[-2])]
        if [lower[at] for at in before] == [lower[at] for at in last]:
            spans[-1] = last
    return spans


def _joined(upper: Row, lower: Row) -> Row:
    wide = {position: upper[span[0]] for span in _spans(upper, lower) for position in span}
    names = []
    for position, (heading, part) in enumerate(zip(upper, lower, strict=True)):
        if position in wide and name_key(part) not in _PLACEHOLDERS:
            names.append(wide[position] + JOINER + part)
        elif heading and _names_all_columns(upper, lower) and name_key(part) not in _PLACEHOLDERS and wide:
            names.append(heading + JOINER + part)
        else:
            names.append(wide.get(position) or heading or part)
    return names


def _names_all_columns(upper: Row, lower: Row) -> bool:
    return all(part not in ("", heading) for heading, part in zip(upper, lower, strict=True) if heading)


def _are_tags(row: Row) -> bool:
    return any(row) and all(cell.startswith("{") and cell.endswith("}") for cell in row if cell)


def _ends_with_tags(stack: list[Row], next_row: Row) -> bool:
    """Qualtrics closes its headings with a row such as {"ImportId":"QID1"}."""
    return _are_tags(stack[-1]) and not _are_tags(next_row) and filled(stack[0]) >= filled(stack[-1])


def _are_nested(stack: list[Row], body: Body) -> bool:
    """Whether each row divides wide headings of the row above it, and the last one is no data."""
    if not all(_divides(stack[at], names_of(stack[at + 1 :])) for at in range(len(stack) - 1)):
        return False
    lower = stack[-1]
    if _has_placeholders(lower, body) or _fills_the_gaps(stack[0], names_of(stack[1:]), body):
        return True
    return not any(_holds_data(row, body) for row in stack[1:]) and bool(_strangers(lower, body))


def _divides(upper: Row, lower: Row) -> bool:
    spans = _spans(upper, lower)
    if not spans:
        return False
    parts = [lower[position] for span in spans for position in span]
    has_repeats = len(set(parts)) < len(parts)
    if len(set(upper) - {""}) < 2:
        return not _names_all_columns(upper, lower) or (not upper[0] and not lower[0] and has_repeats)
    if has_repeats or not _names_all_columns(upper, lower):
        return True
    # The lower row would do as names, so the upper one may be a title, such as `Site: Leeds,,Date: 3 May,`.
    return len(spans) > 1 and not any(":" in cell or is_quantity(cell) for cell in upper)


def _fills_the_gaps(upper: Row, lower: Row, body: Body) -> bool:
    """Whether the lower row has cells only below wide headings. Even numbers, such as years, are then headings."""
    spans = _spans(upper, lower)
    wide = {position for span in spans for position in span}
    single = [position for position in body.tallies if position < len(upper) and position not in wide]
    return (
        len(single) > 1
        and all(upper[position] and lower[position] in ("", upper[position]) for position in single)
        and all(len({lower[position] for position in span}) == len(span) for span in spans)
        and not any("." in lower[position] and is_quantity(lower[position]) for position in wide)
    )


def _are_questions(stack: list[Row], body: Body) -> bool:
    """Whether a full row of names has the questions' texts, or placeholders, below it."""
    names, lower = stack[0], stack[-1]
    if len(stack) > 2 or filled(names) < filled(lower) or names[0].startswith("# "):
        return False
    if _has_placeholders(lower, body):
        return True
    texts, strangers = [cell for cell in lower if cell], _strangers(lower, body)
    if _holds_data(lower, body):
        return False
    if set(map(name_key, texts)) <= _PLACEHOLDERS:
        return bool(strangers) or len(texts) > 1
    are_wordy = 3 * sum(" " in cell for cell in texts) >= len(texts) and len("".join(texts)) > len("".join(names))
    if not are_wordy or 2 * len(set(texts)) <= len(texts):
        return False
    # Rare categories can meet in a first row of data, so without numbers it takes questions.
    questions = sum(
        "?" in cell and not any("?" in answer for answer in body.tallies.get(position, ()))
        for position, cell in enumerate(lower)
    )
    return questions > 1 or (len(strangers) > 1 and bool(body.quantities & strangers))


def _has_placeholders(row: Row, body: Body) -> bool:
    places = [position for position, cell in enumerate(row) if name_key(cell) in _PLACEHOLDERS]
    return not row[0] and len(places) > 1 and not any(row[at] in body.tallies.get(at, ()) for at in places)


def _holds_data(row: Row, body: Body) -> bool:
    """A column of ticks holds nothing but its own heading, so only a column of several values counts."""
    for position, cell in enumerate(row):
        tally = body.tallies.get(position, ())
        if cell not in MISSING_AMONG_NUMBERS and (
            is_quantity(cell) if position in body.quantities else cell in tally and len(tally) > 1
        ):
            return True
    return False


def _strangers(row: Row, body: Body) -> set[int]:
    """The columns of numbers or of a few levels to which this row's cell does not belong."""
    return {
        position
        for position, cell in enumerate(row)
        if cell not in MISSING_AMONG_NUMBERS
        and (position in body.quantities or (body.has_levels_at(position) and body.tallies[position].total() > 5))
        and cell not in body.tallies[position]
    }
