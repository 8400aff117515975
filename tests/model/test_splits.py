import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from model.errors import InputError, SameSubjectsError
from model.recipe import Validation
from model.splits import forward, split, stratified_sample

class_sizes = st.lists(st.integers(1, 40), max_size=4).map(lambda rest: [30, 12, *rest])
seeds = st.integers(0, 1_000)


def classes_of(sizes):
    return np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))


@given(class_sizes, st.integers(2, 12), seeds)
def test_each_row_is_tested_once_and_each_class_is_spread_evenly(sizes, count, seed):
    classes = classes_of(sizes)
    folds = split(classes, None, Validation(folds=count, seed=seed))
    tested = [folds.test(index) for index in range(count)]
    assert sorted(np.concatenate(tested)) == list(range(len(classes)))
    counts = np.array([np.bincount(classes[rows], minlength=len(sizes)) for rows in tested])
    assert np.ptp(counts, axis=0).max() <= 1
    assert np.ptp(counts.sum(1)) <= 1
    assert sorted([*folds.train(0), *tested[0]]) == list(range(len(classes)))


@given(class_sizes, st.integers(5, 60), st.sampled_from(["folds", "holdout", "loo"]), seeds)
def test_no_group_is_on_both_sides_and_no_fold_is_empty(sizes, group_count, scheme, seed):
    classes = classes_of(sizes)
    groups = np.unique(np.random.default_rng(seed).integers(0, group_count, len(classes)), return_inverse=True)[1]
    folds = split(classes, groups, Validation(scheme, repeats=2, seed=seed))
    for index in range(len(folds)):
        assert len(folds.test(index))
        assert not set(groups[folds.test(index)]) & set(groups[folds.train(index)])


@given(class_sizes, st.floats(0.1, 0.5), seeds)
def test_a_hold_out_takes_its_share_of_each_class(sizes, share, seed):
    classes = classes_of(sizes)
    tested = split(classes, None, Validation("holdout", holdout=share, seed=seed)).test(0)
    assert np.abs(np.bincount(classes[tested], minlength=len(sizes)) - share * np.array(sizes)).max() < 1


@given(
    st.lists(st.integers(0, 30), min_size=10, max_size=80).filter(lambda times: len(set(times)) > 1), st.integers(2, 8)
)
def test_forward_in_time_learns_only_from_strictly_earlier_rows(times, count):
    times = np.array(times, float)
    folds = forward(times, Validation(folds=count))
    for index in range(len(folds)):
        assert times[folds.train(index)].max() < times[folds.test(index)].min()


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 15)), min_size=8, max_size=90), st.integers(2, 8), seeds)
def test_forward_in_time_keeps_subjects_apart_and_tests_all_that_half_of_the_past_allows(rows, count, seed):
    times, groups = np.array(rows).T
    try:
        folds = forward(times.astype(float), Validation(folds=count, seed=seed), groups)
    except InputError:
        assume(False)
    plain = forward(times.astype(float), Validation(folds=count))
    tested_so_far = np.concatenate([folds.test(index) for index in range(len(folds))])
    assert len(tested_so_far) == len(set(tested_so_far))
    for index in range(len(folds)):
        train, test = folds.train(index), folds.test(index)
        assert not set(groups[train]) & set(groups[test])
        assert times[train].max() < times[test].min()
        period = plain.assignment[0, test[0]]
        earlier = plain.train(period)
        assert set(train) == {row for row in earlier if groups[row] not in groups[test]}
        assert 2 * len(train) >= len(earlier)
        for passed_over in set(groups[plain.test(period)]) - set(groups[test]):
            assert 2 * np.sum(groups[train] != passed_over) < len(earlier)


@given(st.integers(1, 20), st.integers(3, 9), seeds)
def test_the_subjects_of_a_full_panel_take_turns(pairs, moments, seed):
    times, groups = np.divmod(np.arange(2 * pairs * moments), 2 * pairs)
    folds = forward(times.astype(float), Validation(folds=20, seed=seed), groups)
    assert [len(folds.test(index)) for index in range(len(folds))] == [pairs] * (moments - 1)
    assert np.ptp(np.bincount(groups[folds.assignment[0] >= 0], minlength=2 * pairs)) <= 1


def test_subjects_that_never_return_cost_no_row():
    times = np.arange(60.0) // 3
    apart, plain = forward(times, Validation(), np.arange(60) // 3), forward(times, Validation())
    assert apart.assignment.tolist() == plain.assignment.tolist()


def test_one_subject_cannot_be_kept_apart_from_itself():
    with pytest.raises(SameSubjectsError, match="too few subjects"):
        forward(np.arange(20.0), Validation(), np.zeros(20, int))


def test_the_seed_decides_the_folds_and_repeats_differ():
    def dealt(seed):
        return split(classes_of([30, 30]), None, Validation(repeats=2, seed=seed)).assignment.tolist()

    assert dealt(1) == dealt(1) != dealt(2)
    assert dealt(1)[0] != dealt(1)[1]


def test_too_few_groups_get_fewer_folds_and_a_sentence():
    folds = split(np.tile([0, 1], 20), np.repeat(np.arange(4), 10), Validation())
    assert len(folds) == 4
    assert "so 4 are used" in folds.note


def test_groups_that_are_the_classes_are_refused():
    with pytest.raises(InputError, match="two or more groups"):
        split(np.repeat([0, 1], 20), np.repeat([0, 1], 20), Validation())


def test_a_sample_keeps_even_the_rarest_class():
    classes = classes_of([5_000, 1])
    assert set(classes[stratified_sample(classes, 100, 0)]) == {0, 1}
