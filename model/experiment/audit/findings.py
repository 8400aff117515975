"""What the data check says about a suspect that changed the reading, or that the user overruled."""

from dataclasses import replace

from model.data.check.doubt import DoubtKind
from model.data.check.finding import Action, Finding, FindingKind, Remedy, role_remedy
from model.experiment.audit.suspect import Scene, Suspect
from model.words import counted, quoted

_KINDS: dict[DoubtKind, tuple[FindingKind, Action]] = {
    "leak": ("restates_target", "ignored"),
    "subjects": ("repeated_subjects", "grouped"),
    "near_copies": ("copied_rows", "clustered"),
    "synthetic_rows": ("copied_rows", "left out"),
    "row_order": ("copied_rows", "in blocks"),
    "time": ("validation", "ordered"),
}
_SIGNS: dict[DoubtKind, str] = {
    "leak": "{column} gives {target} away: one of its values, or whether it is filled, all but equals a class.",
    "subjects": "{column} seems to name {subjects}, whose rows are alike and agree in class.",
    "near_copies": "{rows} nearly repeat another row.",
    "synthetic_rows": "{rows} lie exactly between two other rows of their class, as if made by SMOTE.",
    "row_order": "Neighbouring rows may belong together.",
    "time": "The rows are a log by {column}, and the score is lower on later rows than on shuffled ones.",
}
_SIGNS_IN_TEXT: dict[DoubtKind, str] = {
    "leak": "{column} gives {target} away: the class is written in it, or shows in whether it is filled.",
    "near_copies": "{rows} have the same or nearly the same text as another row.",
}
_CAUTIOUS: dict[DoubtKind, tuple[str, str]] = {
    "leak": ("It is not used.", "Use it anyway"),
    "subjects": (
        "Rows of one subject stay in one fold, and the column is not used to predict.",
        "Treat rows as unrelated",
    ),
    "near_copies": ("Such rows stay in one fold.", "Treat them as unrelated"),
    "synthetic_rows": ("They are left out.", "Use them anyway"),
    "row_order": ("By your choice, whole blocks of rows are tested together.", "Shuffle the rows"),
    "time": ("Each period is tested by a model of earlier ones.", "Shuffle the rows"),
}
_TRUSTING: dict[DoubtKind, tuple[str, str]] = {
    "leak": ("By your choice, it is used.", "Ignore it"),
    "subjects": ("By your choice, it is used.", "Keep subjects together"),
    "near_copies": ("By your choice, they may fall in different folds.", "Keep them together"),
    "synthetic_rows": ("By your choice, they are used.", "Leave them out"),
    "row_order": ("By your choice, the rows are shuffled.", "Test whole blocks"),
}
_REASONS: dict[DoubtKind, str] = {
    "leak": "Gives {target} away, and may be known only afterwards",
    "subjects": "Has several rows for the same subject ({subjects} in all)",
    "time": "The rows are a log in this order",
}
_FINER_GROUPS = "Labels groups of rows, and another column already groups them"


def with_findings(scene: Scene, suspect: Suspect) -> Scene:
    """Replaces what the data check said of the suspect's columns."""
    review, is_overruled = scene.review, suspect.answer == "trusting"
    kind, action = _KINDS[suspect.kind]
    outcome, label = (_TRUSTING if is_overruled else _CAUTIOUS)[suspect.kind]
    slots = {
        "target": quoted(scene.target.name),
        "subjects": counted(suspect.count, "subject"),
        "rows": counted(suspect.count, "row"),
    }
    findings, reasons = list(review.findings), dict(review.reasons)
    if suspect.kind == "subjects" and not is_overruled:
        finer = [found.column for found in findings if (found.kind, found.action) == ("repeated_subjects", "grouped")]
        findings = [found for found in findings if found.column not in finer]
        reasons |= dict.fromkeys(finer, _FINER_GROUPS)
    for name in suspect.columns or ("",):
        if name:
            remedy = role_remedy(label, name, None if is_overruled else "feature")
            findings = [found for found in findings if found.column != name or found.action not in ("ignored", "kept")]
        else:
            remedy = Remedy(label, None, {suspect.kind: "cautious" if is_overruled else "trusting"})
        if name and not is_overruled:
            reasons[name] = _REASONS[suspect.kind].format(**slots)
        is_text = suspect.is_about_text or (suspect.kind == "leak" and scene.table[name].kind == "text")
        sign = (_SIGNS_IN_TEXT if is_text else _SIGNS)[suspect.kind]
        message = f"{sign.format(column=quoted(name), **slots)} {outcome}"
        findings.insert(0, Finding(kind, "warning", name, "kept" if is_overruled else action, message, (remedy,)))
    return replace(scene, review=replace(review, findings=findings, reasons=reasons))
