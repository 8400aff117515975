"""What the full record adds, and what a paper's authors must add themselves."""

from model.charts import grids, insight, maps
from model.learn.catalogue import title
from model.report.blocks import Block, Bullets, Content, Figure, Paragraph, Table
from model.report.subject import Subject
from model.text import doubts
from model.text.verdict import verdict as verdict_text

MOST_FINDINGS, MOST_COLUMNS = 30, 60
# What TRIPOD+AI asks for, and no table can tell.
LEFT_TO_AUTHORS = [
    "Who the model is for, where in their care or work it would be used, and by whom.",
    "Where and when the data were collected, who could take part, and any treatment that they had.",
    "How the outcome and each predictor were defined and measured, and whether the assessors were blinded.",
    "Whether the data represent the groups that the model will meet, and what was done about fairness.",
    "Ethical approval, consent, funding, conflicts of interest, the protocol and its registration.",
    "How readers can get the data, and whether patients or the public were involved.",
    "The study's limitations, how the results compare with earlier ones, and what should be tested next.",
]


def verdict(subject: Subject) -> Content:
    texts = [verdict_text(subject.card, with_doubts=False), *doubts.open_questions(subject.card.result)]
    return Content(list(map(Paragraph, texts)))


def differences(subject: Subject) -> Content:
    card = subject.card
    return Content([Figure(grids.differences(card))] if card.between else [])


def overfitting(subject: Subject) -> Content:
    card = subject.card
    notes = [f"{title(name)}. {note}" for name in card.names if (note := card.note(name))]
    return Content([Figure(insight.gaps(card)), *([Bullets(notes)] if notes else [])])


def folds(subject: Subject) -> Content:
    return Content([Figure(maps.fold_map(subject.card.study))])


def data_check(subject: Subject) -> Content:
    study, draft = subject.card.study, subject.card.study.draft
    blocks: list[Block] = [Paragraph(f"{draft.table.how_read()} {doubts.what_was_tested(subject.card.result)}")]
    messages = [finding.message for finding in study.findings[:MOST_FINDINGS]]
    if more := len(study.findings) - len(messages):
        messages.append(f"{more:,} more stand in the report findings.csv.")
    if messages:
        blocks.append(Bullets(messages))
    rows = [
        [column.name, column.kind, draft.review.roles[column.name], f"{column.missing_count:,}", f"{column.distinct:,}"]
        for column in draft.table.columns[:MOST_COLUMNS]
    ]
    more = len(draft.table.columns) - len(rows)
    footnote = f"{more:,} more stand in the report columns.csv." if more else ""
    headings = ["Column", "Kind", "Role", "Missing", "Different values"]
    return Content([*blocks, Table("The columns of the file", headings, rows, footnote, text_columns=3)])


def left_to_authors(subject: Subject) -> Content:
    lead = "Reviewers who follow TRIPOD+AI (Collins et al., 2024) also ask for the following, which only you know."
    return Content([Paragraph(lead), Bullets(LEFT_TO_AUTHORS)])
