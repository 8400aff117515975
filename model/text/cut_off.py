"""A single marker's cut-off, in words."""

from model.data.dataset import Dataset
from model.evaluate.cut_off import CutOff
from model.learn.catalogue import in_sentence
from model.words import number_label, quoted, sentence

_FITTED = "Fitted to the whole training table, {classifier} "
_ONE = _FITTED + "answered {label} where {marker} was {side} {value}."
_NONE = _FITTED + "had no cut-off: it answered {label} at {which} value of {marker}."
_SEVERAL = _FITTED + "had no single cut-off for {label}: its answer changed {changes} times over the range of {marker}."


def cut_off_sentence(cut_off: CutOff, dataset: Dataset, name: str, index: int) -> str:
    return sentence(
        {0: _NONE, 1: _ONE}.get(cut_off.changes, _SEVERAL),
        classifier=in_sentence(name),
        label=quoted(dataset.class_names[index]),
        marker=quoted(dataset.features[0].name),
        side="above" if cut_off.takes_highest else "below",
        which="every" if cut_off.takes_highest else "no",
        value=number_label(cut_off.value),
        changes=cut_off.changes,
    )
