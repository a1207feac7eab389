"""Size limits that reading, design and fitting share. docs/your-data.md lists them for users."""

MAX_CONTROLS = 500
"""Each control adds dense rows to every least-squares solve, so this bounds time and memory."""
MAX_TREATMENTS = 12
"""Each treatment is a whole analysis with its own memo."""
MIN_ROWS = 50
"""Five-fold cross-fitting then holds out at least ten rows per fold."""
MIN_ROWS_PER_ARM = 20
"""With fewer, an arm's mean is too far from normal for a Wald interval."""
MIN_CLUSTERS = 10
"""With fewer, a cluster-robust variance is too noisy even at Student's t."""
MIN_PERIODS = 20
"""With fewer, a Newey-West variance has too few periods to estimate autocovariances."""
MIN_CLUSTERS_PER_ARM = 5
"""Cluster-robust intervals under-cover badly with few treated clusters (MacKinnon and Webb 2017)."""
