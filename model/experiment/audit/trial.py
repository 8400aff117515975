"""Putting suspects to the test. What could change the reading comes before the comparison, and the rest after it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from model.data.check.doubt import Doubt
from model.errors import InputError
from model.experiment.audit.findings import with_findings
from model.experiment.audit.leaks import leaks
from model.experiment.audit.near_copies import near_copies
from model.experiment.audit.order import class_drifts, row_order, time
from model.experiment.audit.probe import Probe, Runner, Score
from model.experiment.audit.repeated_texts import repeated_texts
from model.experiment.audit.subjects import subjects
from model.experiment.audit.suspect import Scene, Suspect
from model.experiment.audit.synthetic import synthetic_rows
from model.experiment.study import Draft, Study

SMALLEST_MOVE = 0.02
# Strong signs are evidence already, so the score need move by fewer standard errors.
ERRORS_IF_STRONG, ERRORS_IF_WEAK = 0.5, 1.5
GOOD_WITHOUT_LEAK = 0.95
DOMINANT_AUC, DOMINANT_FALL, MOST_DOMINANT = 0.93, 0.06, 3
FORMULA_AUC, ALMOST_PERFECT = 0.965, 0.995
ENOUGH_FOR_DOMINANT = 1_000  # Tested rows. The falls that it looks for are large.


def audited(study: Study, runner: Runner) -> Study:
    """The study under the cautious reading of each strong suspect that moves the score."""
    plain = _scene(study)
    suspects = list(_strong_suspects(plain))
    if not suspects:
        return study
    standing = [suspect for suspect in suspects if suspect.answer != "trusting"]
    doubts = _doubts(plain, standing, runner)
    scene = plain
    for suspect in suspects:
        if suspect.answer or suspect.is_certain or suspect in doubts:
            scene = with_findings(scene if suspect.answer == "trusting" else scene.cautious(suspect), suspect)
    if scene is plain:
        return study
    review = replace(scene.review, doubts=_merged(list(doubts.values())))
    return Study.of(replace(study.draft, review=review))


def further_doubts(study: Study, runner: Runner, is_high: bool = True) -> list[Doubt]:
    """Those whose default is trusting. `is_high` says that the comparison's AUC is worth a search for its source."""
    scene, doubts = _scene(study), list[Doubt]()
    for suspect in _weak_suspects(scene):
        if suspect.kind != "row_order" or not any(doubt.kind == "subjects" for doubt in doubts):
            with suppress(InputError):
                careful = scene.cautious(suspect)
                probe = Probe(careful, runner)
                if doubt := _doubt(probe, scene, suspect, probe.score(careful, 1 - SMALLEST_MOVE)):
                    doubts.append(doubt)
    with suppress(InputError):
        asked = {name for doubt in doubts for name in doubt.columns}
        if is_high and (dominant := _dominant(scene, runner)) and not asked.issuperset(dominant.columns):
            doubts.append(dominant)
    return doubts


def _scene(study: Study) -> Scene:
    draft: Draft = study.draft
    return Scene(draft.table, draft.recipe, draft.review, draft.source.test is not None)


def _strong_suspects(scene: Scene) -> Iterator[Suspect]:
    """Each sign looks at the table as the signs before it would leave it."""
    signs: list[Callable[[Scene], Suspect | list[Suspect] | None]] = [
        synthetic_rows,
        subjects,
        leaks,
        repeated_texts,
        near_copies,
        time,
    ]
    signs += [row_order] if scene.recipe.shaping.row_order else []
    takes_rows_as_unrelated = _takes_rows_as_unrelated(scene)
    for sign in signs:
        found = None if sign in (repeated_texts, near_copies) and takes_rows_as_unrelated else sign(scene)
        for suspect in found if isinstance(found, list) else filter(None, [found]):
            if suspect.is_strong or suspect.answer:
                yield suspect
                scene = scene if suspect.answer == "trusting" else scene.cautious(suspect)
                takes_rows_as_unrelated |= suspect.kind != "leak" and suspect.answer == "trusting"


def _weak_suspects(scene: Scene) -> list[Suspect]:
    found = [subjects(scene), *leaks(scene), time(scene)]
    if not (scene.has_test_file or scene.review.named("time") or _takes_rows_as_unrelated(scene)):
        found.append(row_order(scene))
    return [suspect for suspect in found if suspect and not suspect.is_strong and not suspect.answer]


def _takes_rows_as_unrelated(scene: Scene) -> bool:
    """The user has said so of these rows, and another sign must not ask again."""
    overruled = (
        found.kind == "repeated_subjects" and found.action in ("kept", "ignored") for found in scene.review.findings
    )
    return any(overruled) or not scene.recipe.shaping.copies_together


def _doubts(plain: Scene, suspects: Sequence[Suspect], runner: Runner) -> dict[Suspect, Doubt]:
    """Each is tried with all others out of the way, since any one of them can keep the score up."""
    doubts, open_suspects = {}, [suspect for suspect in suspects if not suspect.answer]
    if not open_suspects:
        return {}
    careful = reduce(Scene.cautious, suspects, plain)
    probe = Probe(careful, runner)
    try:
        cautious = probe.score(careful, enough=max(map(_beyond_doubt, open_suspects)))
    except InputError:
        # The last suspect leaves too little to test on.
        return _doubts(plain, [suspect for suspect in suspects if suspect is not open_suspects[-1]], runner)
    for suspect in open_suspects:
        others = reduce(Scene.cautious, [other for other in suspects if other is not suspect], plain)
        if doubt := _doubt(probe, others, suspect, cautious):
            doubts[suspect] = doubt
    return doubts


def _beyond_doubt(suspect: Suspect) -> float:
    """The cautious AUC from which no question is worth asking."""
    return GOOD_WITHOUT_LEAK if suspect.kind == "leak" and not suspect.is_certain else 1 - SMALLEST_MOVE


def _doubt(probe: Probe, scene: Scene, suspect: Suspect, cautious: Score) -> Doubt | None:
    """`None` if the score survives."""
    if cautious.auc >= _beyond_doubt(suspect):
        return None
    could_be_steady = suspect.kind == "time" and not class_drifts(scene, suspect)
    is_strong = not could_be_steady if suspect.kind == "time" else suspect.is_strong
    noise = max(SMALLEST_MOVE, cautious.error * (ERRORS_IF_STRONG if is_strong else ERRORS_IF_WEAK))
    trusting = probe.score(scene.trusting(suspect))
    if not trusting.auc - cautious.auc > noise:
        return None
    # Going forward also leaves fewer rows to learn from, which is no fault of the table.
    if (
        could_be_steady
        and not probe.score(_timed_and_used(scene, suspect), shuffle_times=True).auc - cautious.auc > noise
    ):
        return None
    return Doubt(
        suspect.kind, suspect.columns, "cautious" if suspect.is_strong else "trusting", cautious.auc, trusting.auc
    )


def _timed_and_used(scene: Scene, suspect: Suspect) -> Scene:
    """Split in time, but with the date still among the features."""
    (name,), scene = suspect.columns, scene.cautious(suspect)
    copy = replace(scene.table[name], name=f"{name}\0")
    table = replace(scene.table, columns=(*scene.table.columns, copy))
    return replace(scene, table=table).with_roles({copy.name: "feature"})


def _merged(doubts: list[Doubt]) -> tuple[Doubt, ...]:
    """Leaks make one question."""
    leaking = [doubt for doubt in doubts if doubt.kind == "leak"]
    if len(leaking) < 2:
        return tuple(doubts)
    columns = tuple(name for doubt in leaking for name in doubt.columns)
    merged = leaking[0].but(columns=columns, trusting=max(doubt.trusting for doubt in leaking))
    return (merged, *(doubt for doubt in doubts if doubt.kind != "leak"))


def _dominant(scene: Scene, runner: Runner) -> Doubt | None:
    """A very high score that rests on a few columns, which may be what the class was worked out from."""
    probe, names = Probe(scene, runner, ENOUGH_FOR_DOMINANT), scene.review.named("feature")
    if len(names) < 2:
        return None
    whole = probe.score(scene, enough=ALMOST_PERFECT)
    # At least as many columns must be left as are taken.
    most = min(MOST_DOMINANT, len(names) // 2)
    if not whole.auc - whole.error >= DOMINANT_AUC:
        return None

    def without(columns: Iterable[str], enough: float | None = None) -> Score:
        return probe.score(scene.with_roles(dict.fromkeys(columns, "ignored")), enough)

    removed, score = list[str](), whole
    while not _has_collapsed(whole, score, len(removed)):
        if len(removed) == most or not score.leading:
            return None
        removed.append(score.leading[0])
        score = without(removed, enough=whole.auc - DOMINANT_FALL)
    # A formula is broken by taking away any one of its inputs, so the others have to be sought.
    inputs, shortfall = list(removed), 1.0
    while whole.auc >= FORMULA_AUC and len(inputs) <= most:
        alone = without(name for name in names if name not in inputs).auc
        if alone >= max(FORMULA_AUC, whole.auc - 0.01):
            # Any column adds a little. The last input of a formula adds most of what was missing.
            if inputs != removed and 1 - alone <= shortfall / 2:
                removed, score = inputs, without(inputs)
            break
        if not (others := [name for name in whole.leading if name not in inputs]):
            break
        inputs, shortfall = [*inputs, others[0]], 1 - alone
    doubt = Doubt("dominant", tuple(removed), "trusting", score.auc, whole.auc)
    return doubt if doubt.is_open(scene.recipe) else None


def _has_collapsed(whole: Score, rest: Score, removed: int) -> bool:
    fall = whole.auc - rest.auc
    # Any good score sags without its three best columns.
    is_still_good = removed > 1 and rest.auc >= (0.9 if whole.auc >= FORMULA_AUC else 0.8)
    return (
        fall >= max(DOMINANT_FALL, ERRORS_IF_WEAK * rest.error)
        and 1 - rest.auc >= 3 * (1 - whole.auc)
        and not is_still_good
    )
