import numpy as np
from sklearn.ensemble import GradientBoostingRegressor as Trees
from sklearn.model_selection import KFold, cross_val_predict as predict

demand, luck, noise = np.random.default_rng(0).normal(size=(3, 2000))
spend = 2 * np.tanh(demand) + luck
revenue = 0.3 * spend + 3 * np.tanh(demand) + noise

X, cv = demand[:, None], KFold(5, shuffle=True, random_state=0)
d, y = (v - predict(Trees(max_depth=2), X, v, cv=cv) for v in (spend, revenue))
slope, se = (b := d @ y / (d @ d)), np.linalg.norm(d * (y - b * d)) / (d @ d)
print(f"Effect: {slope:.2f} +/- {1.96 * se:.2f}")
