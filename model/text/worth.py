"""What acting on the likeliest rows is worth, in sentences."""

from collections.abc import Callable

import numpy as np

from model.evaluate.estimates import Estimate
from model.evaluate.worth import Outlook, Stop, Worth
from model.learn.catalogue import in_sentence
from model.words import counted, percent, quoted, sentence

STAKES = "A find is worth {value}, and acting on a row costs {cost}."
ACT_ON_ALL = "Act on all of {batch}."
ACT_ON_TOP = "Of {batch}, act on the {acted} that {classifier} ranks highest for {name}."
ACT_FROM_CUT = (
    "Of {batch}, act on those that {classifier} gives a chance of {name} from {cut} up: about {acted}, if they are "
    "like the tested rows."
)
ACT_ON_NONE = "In the test, no cut of the list by {classifier} could be shown to pay, so act on none of {batch}."
EXPECT_FINDS = "Expect to find {finds}."
EXPECT_TOTAL = "Expect to find {finds}, for a total of {total}."
MAY_LOSE = "It may well make a loss."
LOSES = "That is a loss, so acting on none is the safer choice."
RANDOM_FINDS = "As many picked at random would find {finds}, and acting on everyone {all_finds}."
RANDOM_TOTAL = "As many picked at random would find {finds} and total {total}."
EVERYONE_TOTAL = "Acting on everyone would total {total}."
STOP_AFTER = 'Act on the {acted} likeliest to be {name}, of {rows}; the column "act" marks them.'
STOP_AT_ONCE = "No row's chance of {name} is high enough for acting to pay."
ONE_ROW = {True: "Its chance of {name} is high enough for acting to pay.", False: "Acting on it would not pay."}
METHOD = (
    "Expected finds and totals were estimated on rows that the model had not learned from. A cut that depends on the "
    "value of a find was scored on other rows than those that chose it. The 95% prediction intervals are "
    "beta-binomial, allow for groups and repeats, and assume that the new batch is like the tested rows."
)


def amount(number: float) -> str:
    """Of money, or whatever the user counts in."""
    if abs(number) >= 100:
        return f"{number:,.0f}"
    return f"{number + 0.0:.3g}" if abs(number) < 1 else f"{number:.2f}".removesuffix(".00")


def whole(number: float) -> str:
    return f"{number:,.0f}"


def likely(estimate: Estimate, shown: Callable[[float], str]) -> str:
    return f"{shown(estimate.value)} (likely {shown(estimate.low)} to {shown(estimate.high)})"


def batch_name(worth: Worth) -> str:
    if worth.stakes.batch is None and worth.blank_rows:
        return f"the {counted(worth.batch, 'blank row')}"
    return counted(worth.batch, "new row")


def advice(worth: Worth) -> list[str]:
    """What to do, what to expect of it, and what the other ways would give."""
    parts = (_stakes(worth), action(worth)), (_expectation(worth.plan.outlook),), _other_ways(worth)
    return [text for part in parts if (text := " ".join(filter(None, part)))]


def where_to_stop(worth: Worth, stop: Stop) -> str:
    name, rows = _looked_for(worth), len(stop.is_acted_on)
    if rows == 1:
        return ONE_ROW[bool(stop.is_acted_on[0])].format(name=name)
    if not stop.is_acted_on.any():
        return STOP_AT_ONCE.format(name=name)
    stopping = STOP_AFTER.format(acted=counted(int(stop.is_acted_on.sum()), "row"), name=name, rows=whole(rows))
    return f"{stopping} {_expectation(stop.outlook)}"


def _looked_for(worth: Worth) -> str:
    study = worth.predictions.study
    return quoted(study.dataset.class_names[study.of_interest])


def _stakes(worth: Worth) -> str:
    value, cost = worth.stakes.value, worth.stakes.cost
    return "" if value is None else STAKES.format(value=f"{value:,.15g}", cost=f"{cost:,.15g}")


def action(worth: Worth) -> str:
    plan = worth.plan
    if not plan.outlook.acted:
        template = ACT_ON_NONE
    elif plan.outlook.acted == worth.batch:
        template = ACT_ON_ALL
    else:
        template = ACT_ON_TOP if plan.is_full else ACT_FROM_CUT
    return sentence(
        template,
        batch=batch_name(worth),
        acted=whole(plan.outlook.acted),
        classifier=in_sentence(worth.predictions.name),
        name=_looked_for(worth),
        cut=percent(min(plan.cut, 1)),
    )


def _expectation(outlook: Outlook) -> str:
    if not outlook.acted:
        return ""
    if np.isnan(outlook.total.value):
        return EXPECT_FINDS.format(finds=likely(outlook.finds, whole))
    text = EXPECT_TOTAL.format(finds=likely(outlook.finds, whole), total=likely(outlook.total, amount))
    return f"{text} {risk(outlook)}".strip()


def risk(outlook: Outlook) -> str:
    if outlook.total.value < 0:
        return LOSES
    return MAY_LOSE if outlook.total.low < 0 else ""


def _other_ways(worth: Worth) -> tuple[str, ...]:
    plan = worth.plan
    if plan.outlook.acted == worth.batch:
        return ()
    finds = whole(plan.at_random.finds.value)
    if worth.stakes.value is None:
        return (RANDOM_FINDS.format(finds=finds, all_finds=whole(plan.everyone.finds.value)),)
    at_random = RANDOM_TOTAL.format(finds=finds, total=amount(plan.at_random.total.value))
    return at_random if plan.at_random.acted else "", EVERYONE_TOTAL.format(total=amount(plan.everyone.total.value))
