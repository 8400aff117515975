"""One self-contained HTML page, which the window also prints as a PDF."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from model import RESOURCES
from model.evaluate.chosen_columns import choices
from model.evaluate.scorecard import Scorecard
from model.export import reports
from model.learn.catalogue import in_sentence, title
from model.metrics import METRICS
from model.text import doubts
from model.text.chosen_columns import chooser_name
from model.text.methods import methods, scheme_name
from model.text.verdict import verdict

SHOWN_METRICS = ("accuracy", "auc", "precision", "recall", "f1")
MOST_FINDINGS = 30
MOST_CHOSEN_COLUMNS = 100


@dataclass(frozen=True)
class Picture:
    title: str
    caption: str
    png: bytes

    @property
    def address(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self.png).decode()


def report_page(card: Scorecard, figures: Sequence[Picture] = (), on_paper: bool = False) -> str:
    import jinja2

    study = card.study
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters["score"] = lambda value: "–" if np.isnan(value) else f"{value:.3f}"
    return environment.from_string((RESOURCES / "report.html").read_text("utf-8")).render(
        card=card,
        study=study,
        name_of=title,
        in_sentence=in_sentence,
        on_paper=on_paper,
        scheme=scheme_name(study),
        today=date.today().isoformat(),
        verdict=verdict(card, with_doubts=False),
        questions=doubts.open_questions(card.result),
        tested=doubts.what_was_tested(card.result),
        methods=methods(card),
        findings=study.findings[:MOST_FINDINGS],
        more_findings=max(0, len(study.findings) - MOST_FINDINGS),
        metrics=[METRICS[key] for key in dict.fromkeys((card.metric.key, *SHOWN_METRICS))],
        positive=None if study.positive is None else study.dataset.class_names[study.positive],
        classes=reports.class_table(card.rivals[0]).to_dict("records") if card.rivals else [],
        choices={chooser_name(chooser): choice for chooser, choice in choices(card.result).items() if choice.final},
        most_chosen=MOST_CHOSEN_COLUMNS,
        figures=figures,
    )
