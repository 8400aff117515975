"""What acting on the likeliest rows is worth, once the user has said what is at stake."""

from model.charts.worth import worth_curve
from model.report.blocks import Content, Figure, Paragraph, Table
from model.report.subject import Subject
from model.text.worth import METHOD, advice, amount, batch_name, likely, whole


def worth_section(subject: Subject) -> Content:
    worth = subject.card.worth(subject.name)
    if not worth.stakes.is_given:
        return Content()
    plan, width = worth.plan, 3 if worth.stakes.value is None else 4
    ways = {"The plan": plan.outlook, "As many at random": plan.at_random, "Everyone": plan.everyone}
    rows = [
        [way, whole(outlook.acted), likely(outlook.finds, whole), likely(outlook.total, amount)][:width]
        for way, outlook in ways.items()
    ]
    table = Table(f"What to expect of {batch_name(worth)}", ["", "Rows acted on", "Finds", "Total"][:width], rows)
    return Content([Paragraph(" ".join(advice(worth))), table, Figure(worth_curve(worth))], METHOD)
