"""A delivery network."""

import networkx as nx
import numpy as np
from networkx.algorithms import community
from networkx.readwrite import json_graph


def depots():
    graph = nx.Graph()
    graph.add_weighted_edges_from([(0, 1, 5), (1, 2, 1), (2, 0, 1), (2, 3, 9)])
    return graph


class Roads(nx.DiGraph):
    def busiest(self):
        return max(self.degree(), key=lambda pair: pair[1])  # ? busiest


def check_busiest():
    return Roads([(0, 1), (1, 2)]).busiest()


def check_matrix():
    return nx.to_numpy_matrix(depots())  # ?


def check_array():
    return nx.to_numpy_array(depots())  # ?


def check_from_matrix():
    return list(nx.from_numpy_matrix(np.ones((2, 2))).edges)  # ?


def check_summary():
    return nx.info(depots())  # ?


def check_ranks():
    return len(nx.pagerank_numpy(depots()))  # ?


def check_ordered():
    from networkx import OrderedGraph  # ?

    return len(OrderedGraph())


def check_links():
    names = {"source": "a", "target": "b", "name": "id", "key": "key", "link": "links"}
    return json_graph.node_link_data(depots(), attrs=names)  # ?


def check_tree():
    tree = nx.DiGraph([(0, 1)])
    return json_graph.tree_data(tree, 0, attrs={"id": "id", "children": "kids"})  # ?


def check_path():
    return nx.shortest_path(depots(), 0, 3, weight="weight")  # ?


def check_communities():
    return sorted(map(sorted, community.greedy_modularity_communities(depots())))  # ?


def check_community_count():
    return len(community.greedy_modularity_communities(depots(), n_communities=2))  # ?


def check_attracting():
    graph = depots().to_directed()
    return graph.number_of_edges()  # ?


def check_sparse():
    return nx.to_scipy_sparse_matrix(depots()).nnz  # ?


def check_utility():
    return nx.utils.is_string_like("a")  # ?


def check_own_info():
    class nx:
        @staticmethod
        def info(graph):
            return len(graph)

    return nx.info([1, 2])  # ?
