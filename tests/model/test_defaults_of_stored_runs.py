"""The class looked for, and what a stored run keeps of the defaults that it was saved with."""

import json
import zipfile
from dataclasses import replace

import pytest

from model.data import labels
from model.evaluate.new_rows import classify
from model.evaluate.scorecard import Scorecard
from model.experiment.run import finish
from model.export.project import Project, open_project, save_project
from model.recipe import Validation
from model.session import Session
from model.text.verdict import verdict
from model.watch import Watch
from tests.tables import patients, study_of, table_of

CASES = patients(200, 1.0, 5).replace({"sick": "control", "well": "case"})  # The controls are the rarer.


@pytest.mark.parametrize(
    ("healthy", "other"),
    [
        ("control", "case"),
        ("Healthy_Controls", "AD"),
        ("healthy", "unhealthy"),
        ("well", "not well"),
        ("normal", "abnormal"),
        ("0 = benign", "1 = malignant"),
        ("'good'", "'bad'"),
        ("good control", "poor control"),
        ("Placebo group", "Drug group"),
        ("ham", "spam"),
        ("GESUND", "nicht gesund"),
        ("temoin", "cas"),
        ("Témoin", "Malade"),
        ("здоров", "болен"),
    ],
)
def test_the_healthy_class_is_not_looked_for_even_if_it_is_rarer(healthy, other):
    assert labels.guess_positive([healthy, other], [10, 90]) == 1
    assert labels.guess_positive([other, healthy], [90, 10]) == 0


@pytest.mark.parametrize(
    ("names", "positive"),
    [(["hamster", "rat"], 0), (["control", "placebo"], 0), (["group 1", "group 2"], 0), (["normal", "a", "b"], 1)],
)
def test_otherwise_the_rarest_is_looked_for(names, positive):
    assert labels.guess_positive(names, [20, 40, 80][: len(names)]) == positive


def settled(session, pool):
    session.settle(pool, Watch())
    return session


def looked_for(session):
    return session.card.study.dataset.class_names[session.card.study.positive]


def saved(project, path):
    save_project(project, path, [], Watch())
    return path


@pytest.fixture
def format_1(tmp_path, pool):
    """A run with class weights, as 0.1.0 fitted and stored it."""
    study = study_of(CASES, ["logistic", "tree"], class_weights=True, calibrate=False, validation=Validation(folds=3))
    study = replace(study, data=replace(study.data, options=study.data.options.but(uncorrected_weights=True)))
    path = saved(Project(study.draft.source, study.recipe, [finish(study, pool)]), tmp_path / "new.tenfold")
    with zipfile.ZipFile(path) as new, zipfile.ZipFile(tmp_path / "old.tenfold", "w") as old:
        manifest = json.loads(new.read("project.json")) | {"format": 1}
        for part in (manifest, *manifest["runs"]):
            for section in ("shaping", "fitting", "viewing"):
                part["recipe"] |= part["recipe"].pop(section)
        for field in ("default_positive", "default_classifier", "uncorrected_weights", "has_defaults_of_format_1"):
            del manifest["runs"][0][field]
        for name in new.namelist():
            old.writestr(name, json.dumps(manifest) if name == "project.json" else new.read(name))
    return tmp_path / "old.tenfold"


@pytest.mark.parametrize("is_saved_again", [False, True])
def test_a_format_1_run_keeps_its_meaning_until_it_is_compared_again(format_1, pool, is_saved_again):
    def answers(session):
        return classify(session.card, table_of(CASES), "logistic", pool, Watch()).frame

    path = saved(open_project(format_1), format_1.with_name("again.tenfold")) if is_saved_again else format_1
    session = settled(Session(open_project(path)), pool)
    for weights in (False, True):
        session.edit(session.recipe.but(class_weights=weights))
        assert settled(session, pool).is_outdated != weights
    before = answers(session)
    assert session.card.study.data.options.plain_levels
    assert looked_for(session) == "control"
    assert session.card.study.pinned_classifier == "logistic"
    assert before["p_control"].mean() > 0.3
    assert ((before["predicted"] == "control") == (before["p_control"] > 0.5)).all()
    session.compare()
    assert answers(settled(session, pool))["p_control"].mean() == pytest.approx(0.2, abs=0.03)
    assert 'Looking for "case", ' in verdict(session.card)
    assert session.card.study.pinned_classifier is None


def test_a_run_keeps_the_defaults_of_the_day_it_was_saved(tmp_path, pool, monkeypatch):
    study = study_of(CASES, ["logistic", "tree"], metric="auc", validation=Validation(folds=3))
    with monkeypatch.context() as earlier_version:
        earlier_version.setattr(labels, "guess_positive", lambda names, _: names.index("control"))
        earlier_version.setattr(Scorecard, "recommended", "tree")
        path = saved(Project(study.draft.source, study.recipe, [finish(study, pool)]), tmp_path / "run.tenfold")
    session = settled(Session(open_project(path)), pool)
    assert (looked_for(session), session.card.best, session.card.chosen) == ("control", "logistic", "tree")
    assert session.stored_card().chosen == "tree"
    session.edit(session.recipe.but(metric="brier"))
    assert settled(session, pool).card.chosen == "logistic"
    session.undo()
    assert settled(session, pool).card.chosen == "tree"
    session.compare()
    assert (looked_for(settled(session, pool)), session.card.chosen) == ("case", "logistic")
