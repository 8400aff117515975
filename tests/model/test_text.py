"""The methods text is tested on real fits. The verdict gets made-up probabilities, whose scores are known."""

from dataclasses import replace
from importlib import metadata

import numpy as np
import pandas as pd
import pytest

from model import VERSION
from model.data.check.finding import Finding
from model.evaluate.scorecard import Scorecard
from model.experiment.result import Result
from model.experiment.study import Study
from model.experiment.tasks import Outcome
from model.recipe import BASELINE, ColumnEdit, ModelSpec, Threshold, Validation
from model.text.methods import methods, scheme_name
from model.text.verdict import verdict
from tests.tables import at_positions, draft_of, fitted_here, mixed, patients, study_of, visits

TWO = ("logistic", "tree")
SIX = ("logistic", "lda", "tree", "naive_bayes", "knn", "forest")
BY_DAY = {"day": ColumnEdit(role="time")}


def with_column(frame, name, values):
    return pd.concat([pd.DataFrame({name: values}), frame], axis=1)


def with_days(frame):
    return with_column(frame, "day", np.arange(len(frame)) % 20)


def with_copies(frame):
    return pd.concat([frame, frame[:40]], ignore_index=True)


def methods_of(frame, keys=TWO, **choices):
    return methods(Scorecard(fitted_here(study_of(frame, keys, **choices))))


def test_the_methods_count_the_rows_classes_and_columns_that_took_part():
    frame = with_column(patients(1_200, one_in=8), "id", np.arange(1_200))
    frame.loc[frame.index[frame["state"] == "well"][:3], "state"] = None
    study = study_of(
        frame,
        ["lda"],
        columns={"m5": ColumnEdit(role="ignored")},
        left_out_rows=at_positions(frame.state.eq("sick").argmax()),
    )
    assert methods(Scorecard(fitted_here(study))).startswith(
        'We predicted "state" (sick: 149 and well: 1,047) from 5 columns in 1,196 rows of Pasted table. '
        "We excluded 4 rows: 3 without a class; 1 by hand. "
        'We did not use "id" (names or numbers the rows); "m5" (our choice). '
    )


def test_the_methods_count_each_excluded_row_under_one_reason():
    frame = with_days(patients())
    frame.loc[:1, "state"], frame.loc[2:6, "state"], frame.loc[6:12, "day"] = None, "unsure", None
    text = methods_of(frame, columns=BY_DAY, left_out_classes=("unsure",), left_out_rows=at_positions(0, 7))
    assert (
        'We excluded 13 rows: 2 without a class; 5 of "unsure", which we left out; 1 by hand; 5 without a time.' in text
    )


def test_the_methods_give_the_checks_own_reasons():
    draft = draft_of(patients(), TWO)
    review, target = draft.review, draft.review.target
    review = replace(
        review,
        roles=review.roles | {"m0": "ignored", "m1": "ignored"},
        reasons={"m0": "AUC falls to {0.6} without it.", "m1": "It is known too late"},
        findings=[Finding("copied_rows", "warning", "", "left out", "")],
        target=replace(target, rows=target.rows[30:], classes=target.classes[30:]),
    )
    text = methods(Scorecard(fitted_here(Study.of(replace(draft, review=review)))))
    assert "We excluded 30 rows: 30 that the data check took to be synthetic." in text
    assert '"m0" (AUC falls to {0.6} without it); "m1" (it is known too late).' in text


def test_the_methods_account_for_every_row_of_a_test_file():
    table = visits()
    test = pd.concat([table[:7], visits(seed=1)[:20], visits(60, seed=2)[200:]], ignore_index=True)
    test.loc[125:, "state"] = None
    assert (
        "Of the 127 rows in the test file, we scored 98 and excluded 7 that the training table also had, 20 from "
        'subjects ("patient") that the training table also had and 2 whose class was missing or left out.'
    ) in methods_of(table, test=test)
    assert 'The scored rows include 20 from subjects ("patient")' in methods_of(table, test=test, same_subjects=True)


def test_the_methods_give_what_a_goal_reached_and_the_threshold():
    def card_for(shift, goal):
        frame = patients(600, shift, one_in=5)
        return Scorecard(fitted_here(study_of(frame, ["logistic"], positive="sick", threshold=goal)))

    card = card_for(0, Threshold("precision", 0.9))
    best, text = card.rivals[0], methods(card)
    right = np.mean(best.actual[best.predicted == 0] == 0)
    assert "No threshold reaches the goal" in text
    assert f"{right:.0%} of the alarms of logistic regression were right, so the goal was not met." in text
    assert f"the threshold of logistic regression is {best.threshold:.3g}." in text
    text = methods(card_for(4, Threshold("precision", 0.5)))
    assert "No threshold" not in text


def test_the_methods_claim_nothing_that_was_not_done():
    text = methods_of(patients())
    for words in ("excluded", "did not use", "In ", "We kept", "weights", "selection of", "tun", "threshold", "stop"):
        assert words not in text


@pytest.mark.parametrize(
    ("frame", "choices", "name"),
    [
        (patients(), {}, "stratified 10-fold cross-validation"),
        (
            patients(),
            {"validation": Validation(folds=4, repeats=3)},
            "stratified 4-fold cross-validation, repeated 3 times",
        ),
        (patients(), {"validation": Validation("holdout", holdout=0.3)}, "a stratified hold-out of 30%"),
        (patients(30), {"validation": Validation("loo")}, "leave-one-out cross-validation"),
        (visits(16), {"validation": Validation("loo")}, "leave-one-group-out cross-validation"),
        (
            with_days(patients()),
            {"columns": BY_DAY, "validation": Validation(folds=4)},
            "forward validation in time over 4 test periods",
        ),
    ],
)
def test_the_methods_name_the_scheme(frame, choices, name):
    assert f"using {name} (seed 0)" in methods_of(frame, **choices)


def test_the_scheme_names_the_test_file_and_not_the_table():
    draft = draft_of(patients(), TWO, test=patients(seed=1))
    test = replace(draft.source.test, origin=draft.source.test.origin.but(name="later.csv"))
    study = replace(
        study_of(patients(), TWO, test=patients(seed=1)), draft=replace(draft, source=replace(draft.source, test=test))
    )
    assert scheme_name(study) == "the separate test file later.csv"


def test_the_methods_give_the_folds_that_were_made_and_the_seed():
    # Four patients to a class cannot fill the ten folds that were asked for.
    assert "stratified 4-fold cross-validation (seed 7)" in methods_of(
        visits(8), columns={"patient": ColumnEdit(role="group")}, validation=Validation(seed=7)
    )


def test_the_methods_say_which_rows_stayed_together_only_where_they_did():
    assert 'We kept rows with the same "patient" on one side of every split.' in methods_of(visits())
    assert "We kept identical rows on one side of every split." in methods_of(with_copies(patients()))
    assert "We kept" not in methods_of(with_copies(patients()), copies_together=False)
    assert "of every split. Each period tested its new subjects" in methods_of(with_days(visits()), columns=BY_DAY)
    together = methods_of(with_days(visits()), columns=BY_DAY, same_subjects=True)
    assert "We kept" not in together
    assert "The same subjects could occur before and after a split" in together
    assert "We kept" not in methods_of(visits(), test=visits(seed=1), same_subjects=True)


def test_the_methods_describe_each_edit():
    columns = {
        "c0": ColumnEdit(renames=(("north", "{up}"), ("south", "down")), missing=("centre",)),
        "n0": ColumnEdit(cuts=(45.0, 52.5)),
        "n1": ColumnEdit(fill="zero"),
    }
    text = methods_of(mixed(), columns=columns)
    assert 'In "c0", we renamed north as {up} and south as down and took centre as missing.' in text
    assert 'In "n0", we cut the values at 45 and 52.5.' in text
    assert 'In "n1"' not in text
    assert "imputation (median and zero, with indicators)" in text


def test_edits_beyond_those_described_are_still_mentioned():
    text = methods_of(patients(columns=20), columns={f"m{index}": ColumnEdit(missing=("9",)) for index in range(20)})
    assert 'In "m17", we took 9 as missing. We also edited "m18" and "m19".' in text


def test_the_methods_give_each_classifiers_settings_or_its_tuning():
    keys = [ModelSpec("logistic", {"c": 0.5}), ModelSpec("logistic", copy=2), ModelSpec("lda", tuned=True)]
    text = methods_of(patients(), keys, trials=3, validation=Validation(folds=2))
    assert (
        "We compared logistic regression (penalised by ridge, C = 0.5), logistic regression 2 (penalised by ridge, "
        "C = 1.0) and linear discriminant (tuned) with a baseline"
    ) in text
    assert "tuning (up to 3 trials, successive halving over " in text


@pytest.mark.parametrize(("count", "words"), [(1, "1 column"), (3, "3 columns")])
def test_the_methods_mention_weights_and_selection(count, words):
    text = methods_of(patients(), class_weights=True, best_columns=count)
    assert f"balanced class weights and the selection of {words} by F statistic." in text


@pytest.mark.parametrize(
    ("threshold", "words"),
    [
        (Threshold("fixed", 0.25), "a probability of 0.25."),
        (Threshold("dragged", 0.25), "chosen on these results"),
        (Threshold("recall", 0.9), "to find 90% of the cases"),
        (Threshold("cost", 5), "a miss counting as 5 false alarms"),
    ],
)
def test_the_methods_describe_the_threshold(threshold, words):
    assert words in methods_of(patients(), threshold=threshold)


def test_the_methods_say_what_the_scores_refer_to():
    text = methods_of(patients(), positive="well", metric="auc")
    assert 'ranked by AUC. Precision, recall, F1 and specificity refer to "well"' in text
    assert "are unweighted means over classes" in methods_of(mixed(classes=3))


def test_the_methods_name_the_statistics_that_the_scheme_allows():
    folds, split = methods_of(patients()), methods_of(patients(), validation=Validation("holdout"))
    for words in ("AUC is the mean over folds", "Nadeau and Bengio", "corrected paired t test"):
        assert words in folds
        assert words not in split
    for words in ("AUC is pooled", "McNemar"):
        assert words in split
        assert words not in folds


def test_one_classifier_is_compared_with_guessing_only():
    one, two = methods_of(patients(), ["lda"]), methods_of(patients())
    assert "compared with guessing by a one-sided Mann-Whitney test" in one
    for words in ("paired", "Holm", "corrected for selection"):
        assert words in two
        assert words not in one


def test_the_methods_give_the_versions_that_made_the_result():
    result = fitted_here(study_of(patients(), TWO))
    assert f"Tenfold {VERSION}, with scikit-learn {metadata.version('scikit-learn')} " in methods(Scorecard(result))
    stored = replace(result, versions={"tenfold": "0.0.1", "scikit-learn": "1.2", "lightgbm": "3.4"})
    assert methods(Scorecard(stored)).endswith("in Tenfold 0.0.1, with scikit-learn 1.2 and lightgbm 3.4.")


def test_the_methods_repeat_a_fits_note_once():
    result = fitted_here(study_of(patients(), TWO))
    noted = {fold: replace(outcome, note="Learned from a sample.") for fold, outcome in result.outcomes["tree"].items()}
    text = methods(Scorecard(replace(result, outcomes=result.outcomes | {"tree": noted})))
    assert text.count("Decision tree: Learned from a sample.") == 1


def test_a_stopped_run_has_no_tests_and_no_verdict():
    result = fitted_here(study_of(patients(), TWO))
    del result.outcomes["tree"][9]
    assert "stopped early" in methods(Scorecard(result))
    assert "Holm" not in methods(Scorecard(result))
    assert verdict(Scorecard(result)).startswith("The run was stopped, so there is no verdict.")
    assert verdict(Scorecard(replace(result, is_running=True))) == ""


def test_failed_classifiers_were_neither_compared_nor_stopped():
    result = fitted_here(study_of(patients(), TWO))
    assert "decision tree" not in methods(Scorecard(replace(result, failures={"tree": "No."})))
    card = Scorecard(replace(result, failures=dict.fromkeys(TWO, "No.")))
    assert "no classifier gave a result" in methods(card)
    assert "stopped" not in methods(card)
    assert verdict(card).startswith("No classifier could be fitted")


def missing(*mistakes):
    """A classifier that gives the next class 0.8 in that many rows of each class, and else the right one."""

    def probabilities(dataset):
        answers = dataset.classes.copy()
        for index, count in enumerate(mistakes):
            answers[np.flatnonzero(dataset.classes == index)[:count]] = (index + 1) % dataset.class_count
        return np.where(np.eye(dataset.class_count)[answers], 0.8, 0.2 / (dataset.class_count - 1))

    return probabilities


def guessing(dataset):
    return np.tile(np.bincount(dataset.classes) / len(dataset), (len(dataset), 1))


def verdict_of(frame, classifiers, **choices):
    study = study_of(frame, list(classifiers), **choices)
    outcomes = {}
    for name, predict in ({BASELINE: guessing} | classifiers).items():
        probabilities = predict(study.dataset)
        outcomes[name] = {
            fold: Outcome(probabilities[study.folds.test(fold)], probabilities[:0], 1.0, 0.0, 0.0)
            for fold in range(len(study.folds))
        }
    return verdict(Scorecard(Result(study, outcomes, {})))


GOOD = missing(20, 10)  # Of 100 sick and 100 well rows: 85% right.


@pytest.mark.parametrize(
    ("classifiers", "start"),
    [
        ({"tree": GOOD}, "The decision tree tells"),
        ({"logistic": guessing, "tree": GOOD}, "The decision tree tells"),
        (dict.fromkeys(TWO, GOOD), "Both classifiers tell"),
        (dict.fromkeys(SIX, GOOD), "All six classifiers tell"),
        (dict.fromkeys(TWO, GOOD) | {"knn": guessing}, "Two of the three classifiers tell"),
    ],
)
def test_the_verdict_counts_who_beats_guessing(classifiers, start):
    text = verdict_of(patients(), classifiers)
    assert text.startswith(
        f'Looking for "sick", {start.lower()} the classes apart better than guessing; always answering '
    )
    assert "gets 50% of the rows right." in text


@pytest.mark.parametrize(
    ("classifier", "metric", "words"),
    [
        (GOOD, "accuracy", "Expect it to get about 85% of new rows right (likely 7"),
        (missing(), "accuracy", "Expect it to get nearly all new rows right (likely 98.1% to 100%)."),  # Wilson
        (GOOD, "auc", 'Expect it to rank a row of "sick" above a row of "well" about 85% of the time (likely '),
        (GOOD, "recall", "Expect it to score about 80% for "),
        (GOOD, "f1", "Expect it to score about 0.84 for "),  # 2 · 80 / (2 · 80 + 20 + 10)
    ],
)
def test_the_verdict_says_what_to_expect_in_the_chosen_metric(classifier, metric, words):
    assert words in verdict_of(patients(), {"tree": classifier}, metric=metric, positive="sick")


def test_the_auc_of_many_classes_names_no_pair():
    assert "a row that is in a class above a row that is not" in verdict_of(
        mixed(classes=3), {"tree": GOOD}, metric="auc"
    )


def test_an_accuracy_below_that_of_guessing_is_called_that():
    text = verdict_of(patients(one_in=10), {"tree": missing(0, 30)}, metric="accuracy")
    assert "about 85% of new rows right" in text
    assert "which is no more than guessing gets." in text
    assert "no more than guessing" not in verdict_of(patients(), {"tree": GOOD})


def test_the_verdict_allows_for_luck_only_where_the_win_was_close():
    close = verdict_of(patients(), {"logistic": missing(30, 0), "tree": missing(0, 31)})
    assert "Logistic regression scored best: allowing for the luck of coming first, expect it to get" in close
    assert "The decision tree scored best: expect it" in verdict_of(patients(), {"logistic": guessing, "tree": GOOD})


@pytest.mark.parametrize(
    ("classifiers", "words"),
    [
        ({"tree": GOOD, "knn": guessing}, "It is clearly ahead of the other one."),
        ({"tree": GOOD, "knn": guessing, "lda": guessing}, "It is clearly ahead of all the others."),
        (
            dict.fromkeys(TWO, GOOD),
            "The decision tree could not be told apart from it; logistic regression is the simpler of the two.",
        ),
        (dict.fromkeys(("forest", "boosting"), GOOD), "Gradient boosting could not be told apart from it. "),
        (
            {"forest": GOOD, "tree": missing(21, 10)},
            "from it, but may be up to 2 percentage points worse; the decision tree is the simpler",
        ),
        (
            dict.fromkeys(SIX, GOOD),
            "The other five could not be told apart from it; logistic regression is the simplest of them all.",
        ),
        (
            dict.fromkeys(SIX, GOOD) | {"knn": guessing, "lda": missing(21, 10)},
            "Four others could not be told apart from it, though some may be up to 2 percentage points worse;",
        ),
    ],
)
def test_the_verdict_says_whether_the_others_are_really_worse(classifiers, words):
    assert words in verdict_of(patients(), classifiers)


def with_third_class(size, name="x"):
    frame = patients()
    frame.loc[: size - 1, "state"] = name
    return frame


@pytest.mark.parametrize(
    ("frame", "classifier", "words"),
    [
        (patients(), missing(), "The decision tree made no mistake in any class."),
        (patients(), GOOD, 'The decision tree is weakest on "sick", where it finds 80% of those rows.'),
        (with_third_class(30), missing(0, 0, 30), '"x", where it finds none of those rows.'),
        (with_third_class(12), missing(0, 0, 5), '"x", where it finds 7 of its 12 rows.'),
        (with_third_class(12), missing(0, 0, 12), '"x", where it finds none of its 12 rows.'),
        (with_third_class(1), missing(0, 0, 1), '"x", where it misses its only row.'),
        (with_third_class(12, "x finds not {it}"), missing(0, 0, 5), 'weakest on "x finds not {it}", where'),
    ],
)
def test_the_verdict_names_the_weakest_class(frame, classifier, words):
    assert words in verdict_of(frame, {"tree": classifier})


def test_the_verdict_suggests_the_share_of_a_rare_class_as_its_threshold():
    def timid(dataset):
        sick = np.where(dataset.classes == 0, 0.3, 0.01)
        sick[np.flatnonzero(dataset.classes == 1)[:5]] = 0.2
        return np.column_stack([sick, 1 - sick])

    assert verdict_of(patients(one_in=10), {"tree": timid}, metric="auc").endswith(
        "finds none of its 20 rows; flagging every row with a probability of 0.1 or more would find 100%, "
        "and 80% of the flags would be right."
    )


@pytest.mark.parametrize(
    ("rule", "positive", "words"),
    [
        ("fixed", "sick", 'finds 80 of the 100 rows of "sick", and wrongly flags 10 of the 100 others.'),
        ("fixed", "well", 'finds 90 of the 100 rows of "well", and wrongly flags 20 of the 100 others.'),
        ("dragged", "sick", "10 of the 100 others (a little flattered, since"),
    ],
)
def test_the_verdict_counts_cases_and_false_alarms_at_a_threshold(rule, positive, words):
    assert words in verdict_of(patients(), {"tree": GOOD}, positive=positive, threshold=Threshold(rule, 0.4))


@pytest.mark.parametrize(
    ("keys", "one_in", "metric", "words"),
    [
        (
            ["tree"],
            3,
            "accuracy",
            'Always answering "well" gets 67% of the rows right. The decision tree got 67% right;',
        ),
        (TWO, 3, "accuracy", "The highest scorer, logistic regression, got 67% right; that may be luck"),
        (["tree"], 10, "auc", "An accuracy of 90% is what guessing gets here"),
        (["tree"], 10, "auc", ". The decision tree put rows of different classes in the right order 50% of the time"),
        (TWO, 10, "auc", "The highest scorer, logistic regression, put rows of different classes"),
    ],
)
def test_the_verdict_when_nothing_beats_guessing(keys, one_in, metric, words):
    text = verdict_of(patients(300, one_in=one_in), dict.fromkeys(keys, guessing), metric=metric)
    assert text.startswith("No classifier could be shown to do better than guessing.")
    assert words in text


def test_few_test_rows_get_the_advice_that_fits_the_scheme():
    holdout = verdict_of(patients(100), {"tree": GOOD}, validation=Validation("holdout"))
    assert "With only 20 test rows, a single row moves the score by 5%; cross-validation tests every row" in holdout
    assert "by 4%; more test rows would tell more." in verdict_of(patients(), {"tree": GOOD}, test=patients(25, seed=1))
    assert "With only" not in verdict_of(patients(), {"tree": GOOD}, test=patients(100, seed=1))


def test_a_test_of_one_class_shows_nothing():
    text = verdict_of(patients(), {"tree": missing()}, test=patients(seed=1).query("state == 'sick'"))
    assert text.startswith('All tested rows are "sick", so nothing shows')
    assert ". The decision tree got 100% of them right" in text


LEAKY = with_column(with_column(patients(), "id", np.arange(200)), "drug", patients()["state"] + " pill")


@pytest.mark.parametrize(
    ("frame", "choices", "end"),
    [
        (patients(), {}, "made no mistake in any class."),
        (
            LEAKY,
            {},
            'To keep the test fair, Tenfold left out "drug" for giving the answer away, '
            'and left out "id" for merely labelling the rows.',
        ),
        (
            LEAKY,
            {"columns": {"drug": ColumnEdit(role="feature")}},
            'labelling the rows; note that you chose to use "drug", which may make the scores far too good.',
        ),
        (visits(), {}, 'Tenfold kept all rows of one subject in "patient" on the same side of each test.'),
        (with_copies(patients()), {}, "Tenfold kept identical rows on the same side of each test."),
        (
            with_copies(patients()),
            {"copies_together": False},
            "Note that related rows were allowed on both sides of the test, which may make the scores too good.",
        ),
        (
            visits(),
            {"columns": {"patient": ColumnEdit(role="ignored")}},
            "on both sides of the test, which may make the scores too good.",
        ),
        (
            with_days(visits()),
            {"columns": BY_DAY},
            'Tenfold kept all rows of one subject in "patient" on the same side of each test.',
        ),
        (
            with_days(visits()),
            {"columns": BY_DAY, "same_subjects": True},
            "Note that the same subjects occur before and after each test, so new subjects may fare worse.",
        ),
        (
            patients(),
            {"test": pd.concat([patients()[:30], patients(seed=1)])},
            "Tenfold did not score 30 rows of the test file that the training table has too.",
        ),
        (
            patients(),
            {"test": patients(), "copies_together": False},
            "Note that the test file overlaps the training table, which may make the scores too good.",
        ),
    ],
)
def test_the_verdict_ends_with_what_the_check_changed_or_doubts(frame, choices, end):
    assert verdict_of(frame, {"tree": missing()}, **choices).endswith(end)


@pytest.mark.parametrize(
    ("role", "end"),
    [
        (None, ". It is not used."),
        ("feature", ". By your choice, it is used."),
        ("group", ". By your choice, rows of one subject stay in one fold, and the column is not used to predict."),
        ("time", ". By your choice, it orders the rows in time."),
    ],
)
def test_a_finding_says_what_became_of_the_column_and_who_decided(role, end):
    findings = draft_of(LEAKY, columns={"id": ColumnEdit(role=role)}).review.findings
    assert next(finding for finding in findings if finding.column == "id").message.endswith(end)
