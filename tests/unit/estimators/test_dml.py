"""`partially_linear` and `doubly_robust`, on typical learners and inputs. The true effect is 1."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor

from dmlexplainer import Refusal, doubly_robust, partially_linear
from dmlexplainer.estimators.calibration import PoorPredictions
from dmlexplainer.learners import Ridge
from dmlexplainer.scene import stream
from dmlexplainer.studies import campaign
from dmlexplainer.worlds.spend import draw_linear

# scikit-learn 1.6 passes these options to SciPy 1.16 itself.
pytestmark = pytest.mark.filterwarnings(
    "error", "ignore:.*The `disp` and `iprint` options:DeprecationWarning"
)


def draw_table(row_count=4000):
    """`d` is a continuous treatment that affects `y`, and `rare` a binary one that affects `y_rare`."""
    rng = stream(0)
    x, (v, u), region = (
        rng.standard_normal(row_count),
        rng.standard_normal((2, row_count)),
        rng.integers(8, size=row_count),
    )
    confounder, rare = x + np.cos(3 * region), 1 * (rng.random(row_count) < expit(x - 3))
    columns = {
        "x": x,
        "region": region,
        "d": confounder + v,
        "y": 2 * confounder + v + u,
        "rare": rare,
        "y_rare": rare + x + u,
    }
    return pd.DataFrame(columns)


TABLE, LINEAR = draw_table(), LinearRegression()
DUMMIES = pd.get_dummies(TABLE[["x", "region"]], columns=["region"], dtype=float).to_numpy()
EXPECTED_SLOPE = partially_linear(TABLE.y.to_numpy(), TABLE.d.to_numpy(), DUMMIES, LINEAR).value
ONE_HOT_PIPELINE = make_pipeline(
    make_column_transformer((OneHotEncoder(), ["region"]), remainder="passthrough"), LINEAR
)


def assert_near_true_effect(result):
    assert abs(result.value - 1) < 3 * result.se < 0.3


def test_both_functions_accept_sklearn_learners():
    weeks, (data, _) = draw_linear(stream(0), 5000), campaign.get_first_campaign(139)
    slope = partially_linear(weeks.revenue, weeks.spend, weeks.X, LinearRegression())
    effect = doubly_robust(
        data.bought, data.exposed, np.column_stack([data.X, data.recency**2]), LogisticRegression()
    )
    assert abs(slope.value - 0.5) < 3 * slope.se < 0.06
    assert abs(effect.value - 0.0678) < 3 * effect.se < 0.07
    with pytest.raises(Refusal, match="only 0 and 1"):
        doubly_robust(weeks.revenue, weeks.spend, weeks.X, LogisticRegression())
    with pytest.raises(Refusal, match="one row each"):
        partially_linear(weeks.revenue[1:], weeks.spend, weeks.X, LinearRegression())


class ColumnVectorRegressor(LinearRegression):
    def predict(self, X):
        return super().predict(X)[:, None]


@pytest.mark.parametrize(
    ("X", "learner"),
    [
        (TABLE[["x", "region"]].astype({"region": "category"}), LINEAR),
        (TABLE[["x", "region"]].assign(region="area " + TABLE.region.astype(str)), LINEAR),
        (TABLE[["x", "region"]].assign(region=TABLE.region.astype(str)), LINEAR),
        (TABLE[["x", "region"]], ONE_HOT_PIPELINE),
        (TABLE[["x", "region"]].astype({"region": "category"}), ONE_HOT_PIPELINE),
        (pd.DataFrame(DUMMIES).convert_dtypes(), LINEAR),
        (pd.DataFrame(DUMMIES[:, :-1]), Ridge()),
        (sparse.coo_array(DUMMIES), LINEAR),
        (DUMMIES.tolist(), LINEAR),
        (DUMMIES, ColumnVectorRegressor()),
    ],
)
def test_partially_linear_gives_one_estimate_for_every_form_of_x(X, learner):
    result = partially_linear(TABLE[["y"]], TABLE.d, X, learner, seed=np.int64(0))
    assert result.value == pytest.approx(EXPECTED_SLOPE, abs=1e-4)
    assert_near_true_effect(result)


def test_partially_linear_converts_dates_to_days():
    days = np.arange(len(TABLE))
    y, d, X = TABLE.y_rare + days / 999, TABLE.rare + days / 1998, TABLE[["x"]]
    with_dates = partially_linear(y, d, X.assign(when=pd.date_range("2020", periods=len(TABLE))), LINEAR)
    assert with_dates.value == pytest.approx(partially_linear(y, d, X.assign(when=days), LINEAR).value)


def test_partially_linear_passes_missing_values_and_categories_through():
    X = TABLE[["x", "region"]].astype({"region": "category"}).assign(age=pd.array([30, pd.NA] * 2000))
    assert_near_true_effect(partially_linear(TABLE.y, TABLE.d, X, HistGradientBoostingRegressor(max_depth=2)))


def test_partially_linear_resets_and_seeds_a_fitted_learner():
    forest = RandomForestRegressor(15, min_samples_leaf=10, warm_start=True)
    expected = partially_linear(TABLE.y, TABLE.d, DUMMIES, forest)
    assert partially_linear(TABLE.y, TABLE.d, DUMMIES, forest.fit(DUMMIES, TABLE.y)).value == expected.value
    assert forest.random_state is None


@pytest.mark.parametrize("function", [partially_linear, doubly_robust])
def test_class_weights_are_recalibrated_with_a_warning(function):
    with pytest.warns(PoorPredictions, match="recalibrated"):
        assert_near_true_effect(
            function(TABLE.y_rare, TABLE.rare, TABLE.x, LINEAR, LogisticRegression(class_weight="balanced"))
        )


def test_partially_linear_warns_of_poor_predictions():
    with pytest.warns(PoorPredictions, match="predicts d worse than its mean"):
        partially_linear(TABLE.y_rare, TABLE.rare, TABLE.x, LINEAR, DecisionTreeRegressor())
    d = 1 * (TABLE.d > 0)
    with pytest.warns(PoorPredictions, match="badly calibrated"):  # each copy of x counts as new evidence
        partially_linear(TABLE.x + d, d, np.tile(TABLE[["x"]], 3), LINEAR, GaussianNB())


def test_partially_linear_refuses_ambiguous_indexes():
    subset = TABLE[TABLE.x > -1]
    assert np.isfinite(partially_linear(subset.y.reset_index(drop=True), subset.d, subset.x, LINEAR).value)
    with pytest.raises(Refusal, match="y and d have different indexes"):
        partially_linear(TABLE.y, TABLE.d.sort_values(), TABLE.x, LINEAR)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"d": TABLE.rare, "treatment_learner": RidgeClassifier()}, "labels, not chances"),
        ({"learner": LogisticRegression()}, "is a classifier"),
        ({"learner": LinearRegression}, "must be an object"),
        ({"learner": None}, "must be an object"),
        ({"learner": FrozenEstimator(LinearRegression().fit(TABLE[["x"]], TABLE.y))}, "cannot be refitted"),
        ({"X": TABLE.x.where(TABLE.x > -2)}, "LinearRegression could not be fitted: Input X contains NaN"),
        ({"X": TABLE[["x", "d"]]}, "predicts d exactly"),
        ({"X": [[1], [2, 3]]}, "same length"),
        ({"X": None}, "one row each"),
        ({"y": TABLE.y.astype(str) + " kg"}, "y must hold numbers"),
        ({"y": TABLE.y.convert_dtypes().mask(TABLE.x > 2)}, "no missing"),
        ({"d": TABLE.rare.astype("Int64").mask(TABLE.x > 2)}, "no missing"),
        ({"y": np.ma.masked_greater(TABLE.y.to_numpy(), 5)}, "no missing"),
        ({"folds": 2.5}, "folds must be a whole number"),
        ({"seed": -1}, "seed must be"),
    ],
)
def test_partially_linear_refuses_invalid_input(overrides, message):
    with pytest.raises(Refusal, match=message):
        partially_linear(**{"y": TABLE.y, "d": TABLE.d, "X": TABLE.x, "learner": LINEAR} | overrides)
