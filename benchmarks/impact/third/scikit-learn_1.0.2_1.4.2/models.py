"""Fits small models."""

import numpy as np
from sklearn import (
    cluster,
    decomposition,
    ensemble,
    linear_model,
    manifold,
    metrics,
    preprocessing,
    svm,
    tree,
)

X = np.random.RandomState(0).rand(60, 4)
Y = (X[:, 0] + X[:, 1] > 1).astype(int)


def check_kmeans():
    return round(cluster.KMeans(7, random_state=1).fit(X).inertia_, 5)


def check_minibatch():
    return round(cluster.MiniBatchKMeans(7, random_state=1).fit(X).inertia_, 4)


def check_kmeans_function():
    return round(cluster.k_means(X, 7, random_state=1)[2], 5)


def check_forest():
    return (
        ensemble.RandomForestClassifier(5, random_state=0).fit(X, Y).predict_proba(X[:3]).tolist()
    )


def check_forest_regressor():
    return ensemble.RandomForestRegressor(5, random_state=0).fit(X, Y).predict(X[:3]).tolist()


def check_bagging():
    return (
        ensemble.BaggingClassifier(base_estimator=tree.DecisionTreeClassifier(), random_state=0)
        .fit(X, Y)
        .predict(X[:9])
        .tolist()
    )


def check_boost():
    return (
        ensemble.GradientBoostingClassifier(n_estimators=3, random_state=0)
        .fit(X, Y)
        .predict(X[:9])
        .tolist()
    )


def check_encoder():
    return preprocessing.OneHotEncoder(sparse=False).fit_transform([[1], [2]]).tolist()


def check_agglomerative():
    return (
        cluster.AgglomerativeClustering(3, affinity="l1", linkage="average").fit_predict(X).tolist()
    )


def check_ica():
    return decomposition.FastICA(2, random_state=0).fit_transform(X).std().round(3)


def check_nmf():
    return decomposition.NMF(random_state=0).fit_transform(X).shape


def check_tsne():
    return manifold.TSNE(perplexity=5, random_state=0).fit(X).get_params()["init"]


def check_linear_svc():
    return svm.LinearSVC(random_state=0).fit(X, Y).coef_.round(3).tolist()


def check_quantile():
    return linear_model.QuantileRegressor(alpha=0).fit(X, Y).coef_.round(2).tolist()


def check_log_loss():
    return round(metrics.log_loss([0, 1], [0.0, 0.0]), 3)
