from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from model.data.tokens import Corpus, words_of
from model.evaluate import explain
from model.experiment.run import finish
from model.experiment.study import Source
from model.learn import fitting
from model.learn.fitting import Options, TrainingSet
from model.learn.steps.text import Vocabulary
from model.learn.steps.wide_logistic import fit_wide, softmax
from model.recipe import ColumnEdit
from model.watch import Watch
from tests.tables import audited_here, draft_of, patients, study_of, table_of
from tests.texts import TOPICS, filler, tickets

RANDOM = np.random.default_rng(0)
NAMES = [word.title() for word in filler(400, RANDOM)]


def held_out(frame, key, options=None, **choices):
    """The classes of the second half of the rows, and their chances by a model of the first."""
    dataset, half = study_of(frame, [key], **choices).dataset, len(frame) // 2
    model = fitting.fit(TrainingSet(dataset, np.arange(half), options or Options()), key, {})
    return dataset.classes[half:], model.predict(dataset.values[half:])[:, 1]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t STOP, café!", ["don't", "stop", "café", "!"]),
        ("मेरा कार्ड नहीं", ["मेरा", "कार्ड", "नहीं"]),
        ("我的卡ok。", ["我", "的", "卡", "ok"]),
        ("ไม่ได้", ["ไม่", "ได้"]),
        ("so good😀😡", ["so", "good", "😀", "😡"]),
    ],
)
def test_words_are_found_in_any_script(text, words):
    assert words_of(text) == words


def test_the_weights_of_words_and_pairs_agree_with_scikit_learn():
    texts = list(tickets(200)["body"])
    corpus, peer = Corpus(texts), TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit(texts[:150])
    vocabulary = Vocabulary(corpus.counts_at(np.arange(150.0)), 10**6)
    columns = [peer.vocabulary_[corpus.name(column)] for column in vocabulary.kept[0]]
    assert len(columns) == len(peer.vocabulary_)
    found = vocabulary.matrix(corpus.counts_at(np.arange(150.0, 200))).toarray()
    np.testing.assert_allclose(
        found[:, : len(columns)] * 2**0.5, peer.transform(texts[150:])[:, columns].toarray(), 1e-5
    )
    np.testing.assert_allclose(vocabulary.matrix(corpus.counts_of(texts[150:])).toarray(), found, 1e-5)


def test_the_wide_solver_agrees_with_scikit_learn():
    random = np.random.default_rng(1)
    matrix = sparse.random_array((200, 900), density=0.02, format="csr", dtype=np.float32, rng=random)
    classes, weights = random.choice(3, 200, p=[0.6, 0.3, 0.1]), random.uniform(0.5, 2, 200)
    found, intercepts = fit_wide(matrix[:150], classes[:150], 3, weights[:150], 2.0, 200)
    peer = LogisticRegression(C=2, tol=1e-6).fit(matrix[:150], classes[:150], weights[:150])
    np.testing.assert_allclose(softmax(matrix @ found + intercepts), peer.predict_proba(matrix), atol=0.01)


@pytest.mark.parametrize("key", ["logistic", "knn", "forest", "boosting", "svm", "naive_bayes"])
def test_text_and_numbers_do_not_drown_each_other(key):
    def auc(frame):
        return roc_auc_score(*held_out(frame, key))

    both, by_number = tickets(800, telling=0.45, shift=1.3), tickets(800, telling=0, shift=1.3)
    assert auc(both) > max(auc(both.drop(columns="body")), auc(both.drop(columns="amount"))) + 0.02
    assert auc(by_number) > auc(by_number.drop(columns="body")) - 0.01
    assert auc(tickets(300)) > 0.99


def test_a_training_rows_own_class_does_not_show_in_its_compact_form():
    dataset = study_of(tickets(1_000, telling=0.3).drop(columns="amount")).dataset
    training_set = TrainingSet(dataset, np.arange(500), Options())
    learned = roc_auc_score(dataset.classes[:500], training_set.training("coded").matrix[:, 0])
    new = roc_auc_score(dataset.classes[500:], training_set.preparation.matrix(dataset.values[500:], "coded")[:, 0])
    assert learned == pytest.approx(new, abs=0.07)


def test_other_test_texts_cannot_change_a_prediction():
    frame = tickets(200, telling=0.7)
    other = frame.assign(body=[*frame["body"][:101], *tickets(99, seed=5)["body"]])
    assert held_out(frame, "logistic")[1][0] == pytest.approx(held_out(other, "logistic")[1][0], abs=1e-4)


def test_text_without_spaces_is_learned():
    topics = {"a": ["发票", "退款"], "b": ["包裹", "快递"]}
    frame = tickets(200, topics=topics, words=[chr(0x4E00 + code) for code in range(200)], gap="")
    assert roc_auc_score(*held_out(frame, "logistic")) > 0.99


@pytest.mark.parametrize(
    ("template", "role"),
    [
        ("{0}, Mr. {1} {2}", "ignored"),
        ("{0} van der {1}", "ignored"),
        ("{0}.{1}@example.org", "ignored"),
        ("{3} {0} Street, Flat 2, {1} {2}", "ignored"),
        ("{3} rue de la {0}, 75001 {1}", "ignored"),
        ("AB {3} {0}", "ignored"),
        ("https://example.org/{0}/{3}", "ignored"),
        ("Please ask {0} about order {3} before it is late", "feature"),
        ("cannot reach {0} or {1} today", "feature"),
        ("WHY DID {0} NEVER CALL ME BACK ABOUT {1}", "feature"),
    ],
)
def test_sentences_are_used_and_names_addresses_and_codes_are_not(template, role):
    cells = [template.format(*NAMES[row : row + 3], row + 10) for row in range(200)]
    assert draft_of(pd.concat([pd.DataFrame({"x": cells}), patients()], axis=1)).review.roles["x"] == role


def test_the_user_can_make_any_column_text_and_text_a_category():
    frame = tickets().assign(who=[f"{NAMES[row]} {NAMES[row + 1]}" for row in range(300)])
    edits = {"who": ColumnEdit(kind="text"), "body": ColumnEdit(kind="category")}
    features = study_of(frame, target="team", columns=edits).dataset.features
    assert [feature.name for feature in features if feature.is_text] == ["who"]


def test_a_table_of_the_first_release_still_leaves_its_text_out():
    draft, table = draft_of(tickets()), table_of(tickets())
    old = Source(replace(table, style=table.style.but(first_rules_only=True)))
    assert (draft.review.roles["body"], draft.of(old, draft.recipe).review.roles["body"]) == ("feature", "ignored")


@pytest.mark.parametrize("ending", ["", " thanks"])
def test_repeated_messages_stay_in_one_fold(ending):
    frame = tickets(150, telling=0)
    frame = pd.concat(
        [frame, frame.assign(body=frame["body"].str.upper() + ending, amount=frame["amount"][::-1].values)]
    )
    study, _ = audited_here(study_of(frame))
    folds = study.folds.assignment[0]
    assert np.mean(folds[:150] == folds[150:]) > 0.99
    assert any("nearly the same text" in finding.message for finding in study.findings)


@pytest.mark.parametrize(("note", "share"), [(" sent to {}", 0.95), (" Team: {}.", 0.5)])
def test_a_class_written_into_a_note_is_doubted_and_left_out(note, share):
    frame = tickets(telling=0, shift=0.8)
    frame["body"] += np.where(RANDOM.random(300) < share, frame["team"].map(note.format), "")
    study, doubts = audited_here(study_of(frame))
    assert [(doubt.kind, doubt.columns, doubt.assumed) for doubt in doubts] == [("leak", ("body",), "cautious")]
    assert study.dataset.columns == ["amount"]


def test_honest_messages_may_use_the_name_of_their_class():
    study, doubts = audited_here(study_of(tickets(topics={name: [name, *own] for name, own in TOPICS.items()})))
    assert "body" in study.dataset.columns
    assert study.dataset.groups is None
    assert "leak" not in [doubt.kind for doubt in doubts]


def with_surnames(effect):
    random = np.random.default_rng(2)
    who, size = random.integers(0, 300, 3_000), random.normal(size=3_000)
    odds = size + effect * random.normal(size=300)[who] + random.logistic(size=3_000)
    return pd.DataFrame(
        {"size": size.round(3), "family": np.char.add("f", who.astype(str)), "y": np.where(odds > 0, "b", "a")}
    )


def test_many_meaningless_levels_cost_nothing_and_telling_ones_stay_useful():
    noise, signal = with_surnames(0), with_surnames(1.5)

    def loss(frame, plain=False):
        return log_loss(*held_out(frame, "logistic", Options(plain_levels=plain)))

    assert loss(noise) == pytest.approx(loss(noise.drop(columns="family")), abs=0.002)
    assert loss(noise) < loss(noise, plain=True) - 0.01
    assert loss(signal) < min(loss(signal, plain=True) + 0.003, loss(signal.drop(columns="family")) - 0.05)


def test_meaningless_levels_are_not_among_the_weights(pool):
    result = finish(study_of(with_surnames(0), ["logistic"]), pool)
    assert list(explain.coefficients(result, "logistic", pool, Watch())["term"]) == ["size"]


def test_text_goes_through_reports_a_test_file_a_project_and_new_rows(tenfold, capsys):
    frame = tickets(260)
    frame.loc[::20, "body"] = ""
    frame[:200].to_csv("t.csv", index=False)
    frame[200:].to_csv("test.csv", index=False)
    line = "run t.csv --target team --test test.csv --classifiers logistic,tree --best-columns 1 --out o"
    assert tenfold(f"{line} --explain --why 2 --save p.tenfold") == 0
    assert "has nothing on" not in capsys.readouterr().err
    words = pd.read_csv("o/words.csv")
    for name, topic in TOPICS.items():
        assert set(words[words["class"] == name].nlargest(3, "weight")["word"]) == set(topic)
    marks = pd.read_csv("o/why_words.csv")
    assert marks.loc[marks["contribution"].idxmax(), "word"] in TOPICS[frame["team"][201]]
    assert pd.read_csv("o/coefficients.csv")["term"][0].split('"')[1] in np.concatenate(list(TOPICS.values()))
    new = tickets(40, seed=9)
    new.to_csv("new.csv", index=False)
    assert tenfold("predict p.tenfold new.csv --out answers.csv") == 0
    answers = pd.read_csv("answers.csv")
    assert (answers["predicted"] == new["team"]).all()
    assert answers["warning"].isna().all()


@pytest.mark.parametrize("cells", [["...", ",", ""], ["a", "b", "c"], ["😀", "x" * 20_000, "", "", ""]])
def test_a_text_with_next_to_nothing_in_it_fits_like_no_text(cells):
    frame = patients(30).assign(m0=(cells * 10)[:30])
    for key in ("logistic", "naive_bayes"):
        found = held_out(frame, key, columns={"m0": ColumnEdit(kind="text")})[1]
        assert np.isfinite(found).all()
        assert np.corrcoef(found, held_out(frame.drop(columns="m0"), key)[1])[0, 1] > 0.8
