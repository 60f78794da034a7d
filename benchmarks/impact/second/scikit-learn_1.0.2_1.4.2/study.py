"""Models for a pricing study."""

import functools

import sklearn.decomposition
from sklearn import cluster, ensemble, linear_model, metrics
from sklearn.datasets import make_blobs, make_regression
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.manifold import TSNE
from sklearn.tree import DecisionTreeClassifier

X, y = make_blobs(n_samples=60, centers=7, cluster_std=3, random_state=1)
INPUTS, TARGET = make_regression(n_samples=30, n_features=3, random_state=1)
SEEDED = {"random_state": 0}


class Words(CountVectorizer):
    def names(self):
        return list(self.get_feature_names())  # ? words


class Bagged(ensemble.BaggingClassifier):
    def __init__(self):
        ensemble.BaggingClassifier.__init__(self, base_estimator=None)  # ? bagged


def check_words():
    return Words().fit(["aa bb"]).names()


def check_bagged():
    return Bagged().n_estimators


def check_vocabulary():
    vectorizer = CountVectorizer().fit(["aa bb"])
    return list(vectorizer.get_feature_names())  # ?


def check_normalize():
    return linear_model.Ridge(normalize=True).alpha  # ?


def check_ridge():
    return linear_model.Ridge(2.0).fit(INPUTS, TARGET).coef_.round(4)  # ?


def check_map():
    return TSNE(perplexity=5, **SEEDED).get_params()["init"]  # ?


def check_map_kept():
    return TSNE(init="random", learning_rate=200.0).get_params()["init"]  # ?


def check_clusters():
    return round(cluster.KMeans(7, **SEEDED).fit(X).inertia_, 2)  # ?


def check_clusters_kept():
    make = functools.partial(cluster.KMeans, 2, algorithm="elkan", **SEEDED)
    return make(n_init=10).n_clusters  # ?


def check_batches():
    return cluster.MiniBatchKMeans(3).n_init  # ?


def check_sources():
    return sklearn.decomposition.FastICA(2).whiten  # ?


def check_factors():
    return sklearn.decomposition.NMF(2, alpha=0.1).n_components  # ?


def check_housing():
    from sklearn.datasets import load_boston  # ?

    return callable(load_boston)


def check_plot():
    return callable(metrics.plot_roc_curve)  # ?


def check_accuracy():
    return metrics.accuracy_score(y, y)  # ?


def check_tree():
    return DecisionTreeClassifier(max_depth=2, **SEEDED).fit(X, y).get_depth()  # ?


def check_linkage():
    return cluster.AgglomerativeClustering(2, affinity="euclidean").n_clusters  # ?
