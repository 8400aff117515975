import numpy as np
import pandas as pd


def test_a_table_with_samples_in_columns_can_be_turned_from_its_finding(user):
    values = np.random.default_rng(0).normal(size=(20, 8)).round(2)
    samples = {f"S{at}": [["ill", "well"][at % 2], *row] for at, row in enumerate(values)}
    user.open(pd.DataFrame({"sample": ["state", *(f"gene {at}" for at in range(8))], **samples}))
    user.click("Turn the table")
    assert user.dialog.boxes["transpose"].isChecked()
    user.click("Use these options")
    assert (len(user.document.table), user.document.recipe.target) == (20, "state")
    assert all(finding.kind != "samples_in_columns" for finding in user.document.draft.findings)
