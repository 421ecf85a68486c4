"""Make wisconsin.csv: three classifiers' scores on the Wisconsin diagnostic breast cancer data.

The data are by W. H. Wolberg, W. N. Street and O. L. Mangasarian, University of Wisconsin, as
shipped with scikit-learn. Models are fitted on the training split and thresholds are chosen on the
tuning split; the test split is only scored. The thresholds printed belong in wisconsin.yaml.
"""

import math
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SEED = 1
TARGET_SENSITIVITY = 0.9


def main() -> None:
    source = load_breast_cancer(as_frame=True)
    features, malignant = source.data, source.target == 0
    development, test = train_test_split(features.index, test_size=0.4, random_state=SEED)
    train, tune = train_test_split(development, test_size=1 / 3, random_state=SEED)
    table = pd.DataFrame(
        {
            "sample": [f"S{number:03d}" for number in features.index + 1],
            "split": "train",
            "diagnosis": np.where(malignant, "malignant", "benign"),
            "symmetry": features["mean symmetry"],
            "fractal dimension": features["mean fractal dimension"],
        }
    )
    table.loc[tune, "split"], table.loc[test, "split"] = "tune", "test"

    models = {
        "p_all": list(features),
        "p_size": ["mean radius", "mean area"],
        "p_texture": ["mean texture", "mean smoothness"],
    }
    for name, columns in models.items():
        model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
        model.fit(features.loc[train, columns], malignant[train])
        table[name] = model.predict_proba(features[columns])[:, 1].round(6)
        positives = table.loc[tune, name][malignant[tune]].sort_values(ascending=False)
        lowest = positives.iloc[math.ceil(TARGET_SENSITIVITY * len(positives)) - 1]
        print(f"{name}: threshold {math.floor(lowest * 100) / 100}")
    print(table.loc[train, ["symmetry", "fractal dimension"]].median())
    table.to_csv(Path(__file__).with_name("wisconsin.csv"), index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
