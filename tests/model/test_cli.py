import subprocess
import sys

import pandas as pd
import pytest
from sklearn import metrics

from model import cli
from tests.tables import ROOT


def untimed(path):
    return pd.read_csv(path).drop(columns=["train_seconds", "predict_seconds"])


def test_the_summary_follows_from_the_predictions(tenfold):
    assert tenfold("run t.csv --target outcome --out o --classifiers knn,knn,tree --set knn#2.k=1") == 0
    summary = pd.read_csv("o/summary.csv", index_col="classifier")
    assert set(summary.index) == {"baseline", "knn", "knn#2", "tree"}
    assert summary["accuracy"].is_monotonic_decreasing
    for name, rows in pd.read_csv("o/predictions.csv").groupby("classifier"):
        areas = [metrics.roc_auc_score(fold["actual"] == "yes", fold["p_yes"]) for _, fold in rows.groupby("fold")]
        expected = metrics.f1_score(rows["actual"], rows["predicted"], pos_label="yes"), sum(areas) / 10
        assert tuple(summary.loc[name, ["f1", "auc"]]) == pytest.approx(expected)


def test_a_table_saved_in_other_ways_gives_the_same_summary(tenfold):
    frame = pd.read_csv("t.csv")
    frame.to_csv("a.csv", sep=";", decimal=",", index=False, encoding="utf-16", na_rep="n/a")
    frame.to_csv("b.csv", sep="\t", na_rep="NA")
    frame.to_excel("c.xlsx", index=False, startrow=2)
    for name in ("t.csv", "a.csv", "b.csv", "c.xlsx"):
        assert tenfold(f"run {name} --target outcome --out {name}.out --classifiers logistic,boosting") == 0
        pd.testing.assert_frame_equal(untimed(f"{name}.out/summary.csv"), untimed("t.csv.out/summary.csv"))


def test_every_further_report_is_written(tenfold, tmp_path):
    options = "--explain --curves --boundary n0 n1 --why 3 --xlsx --html --tune --trials 2 --recall 0.9 --folds 3"
    assert tenfold(f"run t.csv --target outcome --out o --classifiers logistic,tree {options}") == 0
    names = "importance effects mistakes coefficients rules thresholds calibration learning_curve setting_curve"
    for name in [*names.split(), "boundary", "why", "tuning"]:
        assert len(pd.read_csv(f"o/{name}.csv")), name
    assert pd.read_csv("o/importance.csv").columns.tolist() == ["classifier", "column", "importance", "spread", "set"]
    assert {"report.xlsx", "report.html"} <= {path.name for path in (tmp_path / "o").iterdir()}


def test_inspect_follows_the_edits(tenfold):
    assert tenfold("inspect t.csv --target n0 --cut n0=50 --ignore 2 --missing-in c0=south --kind n3=date --out o") == 0
    columns = pd.read_csv("o/columns.csv", index_col="column")
    assert columns.loc[["n0", "n1", "n3"], "role"].tolist() == ["target", "ignored", "ignored"]
    assert columns.loc["c0", "distinct"] == 4


def test_a_project_predicts_after_its_source_has_gone(tenfold, tmp_path):
    assert tenfold("run t.csv --target outcome --out o --classifiers logistic --save p.tenfold") == 0
    (tmp_path / "t.csv").rename("new.csv")
    assert tenfold("predict p.tenfold new.csv --out new.csv") == 2
    assert tenfold("predict p.tenfold new.csv --out answers.csv") == 0
    answers = pd.read_csv("answers.csv")
    assert (answers["predicted"] == answers["outcome"]).mean() > 0.7


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--target colour", '"colour"'),
        ("--target n0", "measurement"),
        ("--target outcome --leave-out yes", "only one class"),
        ("--target outcome --positive maybe", '"maybe"'),
        ("--target outcome --classifiers magic", "magic"),
        ("--target outcome --set knn.depth=2", "depth"),
        ("--target outcome --holdout 20", "between 0 and 1"),
        ("--target outcome --threshold 30", "from 0 to 1"),
        ("--target c0 --threshold 0.3", "two classes"),
        ("--target outcome --time c0", "neither dates nor numbers"),
        ("--target outcome --use n0 --ignore n0", "two roles"),
        ("--target outcome --encoding klingon", "klingon"),
        ("--target outcome --test absent.csv", "absent.csv"),
        ("--target outcome --save t.csv", "never overwritten"),
    ],
)
def test_bad_input_gives_status_2_a_message_and_no_report(tenfold, tmp_path, capsys, options, cause):
    assert tenfold(f"run t.csv --out o {options}") == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "o").exists()


def test_the_command_line_loads_neither_qt_nor_scikit_learn(tenfold):
    script = "import sys, main; assert main.main() == 0; assert not {'PySide6', 'sklearn'} & set(sys.modules)"
    arguments = ["run", "t.csv", "--target", "outcome", "--out", "o", "--classifiers", "tree"]
    done = subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(ROOT)!r}); {script}", *arguments],
        capture_output=True,
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_public_tables_with_a_restated_target_keep_only_their_measurements(tenfold, shared):
    table = shared / "data" / "tables" / "fruit_data_with_colors.txt"
    assert cli.main(["inspect", str(table), "--target", "fruit_name", "--out", "o"]) == 0
    assert pd.read_csv("o/columns.csv").query("role == 'feature'")["column"].tolist() == [
        "mass",
        "width",
        "height",
        "color_score",
    ]
