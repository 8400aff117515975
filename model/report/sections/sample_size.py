"""Whether there were enough events for this many columns."""

import pandas as pd

from model.evaluate.participants import VALIDATION, classes_in_turn, parts
from model.evaluate.sample_size import HIGHEST_AUC, sample_size
from model.experiment.study import Study
from model.learn.catalogue import in_sentence
from model.report.blocks import Content, Table
from model.report.subject import Subject
from model.words import counted, quoted

FEWEST_TO_VALIDATE = 100
METHODS = (
    "We judged the sample size afterwards by the criteria of Riley et al. (2019, 2020): shrinkage of at most 10%, "
    "optimism of at most 0.05 in Nagelkerke's R², and the overall risk within 0.05."
)


def sample_size_section(subject: Subject) -> Content:
    study = subject.card.study
    if all(feature.is_text for feature in study.dataset.features):
        return Content()
    frame = sample_size(subject.predictions)
    return Content([_table(frame, study)], METHODS, " ".join(filter(None, [_verdict(frame, study), _tested(study)])))


def _unit(study: Study) -> str:
    return "row" if study.dataset.groups is None else "group"


def _assumption(line: dict) -> str:
    if line["basis"] == "default":
        return f"Cox-Snell R² {line['r2']:.3f} (15% of its maximum)"
    return f"AUC {line['auc']:.2f} (Cox-Snell R² {line['r2']:.3f})"


def _table(frame: pd.DataFrame, study: Study) -> Table:
    rows = [
        [
            line["class"],
            _assumption(line),
            f"{line['needed']:,} ({line['events_needed']:,})",
            f"{line['available']:,} ({line['events']:,})",
            line["enough"],
        ]
        for line in frame.to_dict("records")
    ]
    notes = [f"For {counted(frame['parameters'].iloc[0], 'candidate parameter')}."]
    if (frame["basis"] == "auc").any():
        notes.append(
            f"The AUC is that of {in_sentence(frame['classifier'].iloc[0])} on the tested rows, "
            f"up to {HIGHEST_AUC}; 15% is the advice where nothing is known beforehand."
        )
    notes.append("The criteria are for logistic regression, and more flexible classifiers need more.")
    if study.dataset.groups is not None:
        notes.append("Each group of rows, such as one subject's or exact copies, counts once, which is cautious.")
    if any(feature.is_text for feature in study.dataset.features):
        notes.append("Free text is not counted, and adds to the need.")
    headings = ["Class", "Assuming", f"{_unit(study).title()}s needed (events)", "Available (events)", "Enough"]
    return Table("Sample size by Riley's criteria", headings, rows, " ".join(notes), text_columns=2)


def _verdict(frame: pd.DataFrame, study: Study) -> str:
    """On the class that needs the most."""
    line = max(frame.drop_duplicates("class").to_dict("records"), key=lambda own: own["needed"])
    cautious = frame.loc[(frame["class"] == line["class"]) & (frame["basis"] == "default"), "needed"].iloc[0]
    verdict = "enough" if line["enough"] == "yes" else "too few, so the model may be overfitted"
    if line["enough"] == "yes" and cautious > line["available"]:
        verdict += f", though short of the {cautious:,} needed if R² is only 15% of its maximum"
    return (
        f"For {counted(line['parameters'], 'candidate parameter')}, and assuming {_assumption(line)}, Riley's "
        f"criteria asked for {counted(line['needed'], _unit(study))} with {counted(line['events_needed'], 'event')} "
        f"({quoted(line['class'])}). The development data had {line['available']:,} with {line['events']:,}, which was "
        f"{verdict}."
    )


def _tested(study: Study) -> str:
    if (rows := parts(study).get(VALIDATION)) is None:
        return ""
    counts = [int((study.dataset.classes[rows] == index).sum()) for index in classes_in_turn(study)]
    fewest = min(min(count, len(rows) - count) for count in counts)
    return (
        f"The validation data had {counted(fewest, 'row')} of its rarest class, which "
        f"{'met' if fewest >= FEWEST_TO_VALIDATE else 'fell short of'} the usual minimum of {FEWEST_TO_VALIDATE}."
    )
