"""Measures graphs."""

import networkx as nx
import numpy as np


def check_from_matrix():
    return list(nx.from_numpy_matrix(np.ones((2, 2))).edges)


def check_pagerank():
    return round(nx.pagerank_scipy(nx.path_graph(3))[0], 4)


def check_sparse():
    return nx.to_scipy_sparse_matrix(nx.path_graph(2)).toarray().tolist()


def check_node_link():
    return nx.node_link_data(nx.path_graph(2))["links"]


def check_assortativity():
    return round(nx.degree_assortativity_coefficient(nx.path_graph(4)), 4)


def check_layout():
    return nx.spring_layout(nx.path_graph(2), seed=1)[0].round(3).tolist()


def check_triangles():
    return nx.generate_random_paths(nx.path_graph(2), 1) is not None
