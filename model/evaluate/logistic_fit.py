"""Logistic regression for inference: maximum likelihood, or Firth's correction where that has no maximum."""

import warnings
from dataclasses import dataclass

import numpy as np

from model.errors import InputError
from model.watch import Watch

FEW_GROUPS = 30
MOST_STEPS, MOST_FIRTH_STEPS = 25, 500
MOST_FIRTH_WORK = 2e9  # Rows times terms squared.
LARGEST_ERROR = 1e4  # For one standard deviation of a column. Beyond it, the likelihood is flat.


@dataclass(frozen=True, eq=False)
class Fit:
    """The intercept comes first."""

    coefficients: np.ndarray
    errors: np.ndarray
    is_firth: bool
    group_count: int  # 0 if the rows are independent.

    def wald(self) -> tuple[np.ndarray, np.ndarray]:
        """Half the width of each 95% interval, and each p-value."""
        from scipy import stats

        law = stats.t(self.group_count - 1) if self.group_count else stats.norm
        return law.ppf(0.975) * self.errors, 2 * law.sf(np.abs(self.coefficients / self.errors))


def fit_logistic(values: np.ndarray, is_case: np.ndarray, groups: np.ndarray | None, watch: Watch) -> Fit:
    """No column may be constant or follow from the others."""
    from scipy.special import expit

    # Standardised, so that neither convergence nor the test for separation depends on the units.
    means, spreads = values.mean(0), values.std(0)
    x, y = np.column_stack([np.ones(len(values)), (values - means) / spreads]), is_case.astype(float)
    to_units = np.diag(np.r_[1, 1 / spreads])
    to_units[0, 1:] = -means / spreads

    plain = _maximum_likelihood(x, y, watch)
    coefficients, covariance = plain or _firth(x, y, watch)
    variances, group_count = np.diag(to_units @ covariance @ to_units.T), 0
    if groups is not None:
        names, codes = np.unique(groups, return_inverse=True)
        group_count = len(names)
        if group_count < 2:
            raise InputError("All rows belong to one group, so odds ratios can have no intervals.")
        scores = np.zeros((group_count, x.shape[1]))
        np.add.at(scores, codes, x * (y - expit(x @ coefficients))[:, None])
        correction = group_count / (group_count - 1) * (len(x) - 1) / (len(x) - x.shape[1])
        robust = correction * ((scores @ covariance @ to_units.T) ** 2).sum(0)
        # The sandwich collapses where residuals vanish, as under separation, or where groups are few.
        is_reliable = plain is not None and group_count >= FEW_GROUPS
        variances = robust if is_reliable else np.maximum(robust, variances)
    return Fit(to_units @ coefficients, np.sqrt(variances), plain is None, group_count)


def _maximum_likelihood(x: np.ndarray, y: np.ndarray, watch: Watch) -> tuple[np.ndarray, np.ndarray] | None:
    """Coefficients and their covariance. Where the classes separate, Newton's steps never settle."""
    from statsmodels.discrete.discrete_model import Logit

    with warnings.catch_warnings(action="ignore"):
        try:
            fit = Logit(y, x, check_rank=False).fit(
                disp=False, maxiter=MOST_STEPS, callback=lambda _: watch.raise_if_stopped()
            )
            has_maximum = fit.mle_retvals["converged"] and (fit.bse < LARGEST_ERROR).all()
        except (np.linalg.LinAlgError, ValueError):  # The information matrix has no inverse.
            return None
    return (fit.params, fit.cov_params()) if has_maximum else None


def _firth(x: np.ndarray, y: np.ndarray, watch: Watch) -> tuple[np.ndarray, np.ndarray]:
    """Maximises the likelihood times Jeffreys' prior (Firth 1993; Heinze & Schemper 2002)."""
    from scipy.optimize import minimize
    from scipy.special import expit

    if len(x) * x.shape[1] ** 2 > MOST_FIRTH_WORK:
        raise InputError(
            "The classes separate, and Firth's correction would take too long on a table this large, so there are no "
            "odds ratios. Use fewer columns, or set Best columns."
        )

    def parts(coefficients: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
        logits = x @ coefficients
        weights = expit(logits) * expit(-logits)
        information = (x.T * weights) @ x + 1e-12 * np.eye(x.shape[1])
        leverages = weights * ((x @ np.linalg.inv(information)) * x).sum(1)
        likelihood = y @ logits - np.logaddexp(0, logits).sum() + np.linalg.slogdet(information)[1] / 2
        return expit(logits), weights, leverages, likelihood

    def covariance(coefficients: np.ndarray) -> np.ndarray:
        """The prior counts as further rows, as in adding a half to each cell of a 2 by 2 table."""
        _, weights, leverages, _ = parts(coefficients)
        return np.linalg.inv((x.T * (weights * (1 + leverages))) @ x)

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        watch.raise_if_stopped()
        risks, _, leverages, likelihood = parts(coefficients)
        return -likelihood, -x.T @ (y - risks + leverages * (0.5 - risks))

    start = np.zeros(x.shape[1])
    first = covariance(start)
    options = {"maxiter": MOST_FIRTH_STEPS, "gtol": 1e-6, "hess_inv0": (first + first.T) / 2}
    found = minimize(loss, start, jac=True, method="BFGS", options=options)
    spread = covariance(found.x)
    if not found.jac @ spread @ found.jac < 1e-6:
        raise InputError("The classes separate so fully that even Firth's correction gives no odds ratios.")
    return found.x, spread
