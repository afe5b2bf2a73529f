"""Where boxes and edges go: a layered layout (Sugiyama, Tagawa and Toda, 1981)."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import networkx as nx
import numpy as np

type Point = tuple[float, float]
type Edges = Sequence[tuple[int, int]]

_SCREEN_WIDTH = 1400
_GAP = 14
_SWEEPS = 8


class Layout(NamedTuple):
    """Measured from the top left. A curve is a start, then three points for each cubic piece."""

    width: float
    height: float
    centres: list[Point]
    curves: list[list[Point]]


def lay_out(sizes: Sequence[Point], edges: Edges) -> Layout:
    """Edges run downwards or, where that would be too wide for a screen, to the right."""
    downwards = _downwards(sizes, edges, 48)
    if downwards.width <= max(_SCREEN_WIDTH, downwards.height):
        return downwards
    height, width, centres, curves = _downwards(_flipped(sizes), edges, 110)
    return Layout(width, height, _flipped(centres), list(map(_flipped, curves)))


def _flipped(points: Sequence[Point]) -> list[Point]:
    return [(y, x) for x, y in points]


def _downwards(boxes: Sequence[Point], edges: Edges, layer_gap: float) -> Layout:
    sizes, graph = list(boxes), nx.empty_graph(len(boxes), nx.DiGraph)
    graph.add_edges_from(edges)
    layers = list(nx.topological_generations(graph))
    depths = {node: depth for depth, layer in enumerate(layers) for node in layer}
    graph.clear_edges()
    routes = []
    for tail, head in edges:  # an edge gets a node without size in each layer that it crosses
        route = [tail]
        for layer in layers[depths[tail] + 1 : depths[head]]:
            layer.append(len(sizes))
            route.append(len(sizes))
            sizes.append((0, 0))
        routes.append([*route, head])
        nx.add_path(graph, routes[-1])
    xs = _across(layers, [width for width, _ in sizes], graph)
    ys: dict[int, float] = {}
    reaches: dict[int, float] = {}
    top = 0.0
    for layer in layers:
        half = max(sizes[node][1] for node in layer) / 2
        ys |= dict.fromkeys(layer, top + half)
        reaches |= dict.fromkeys(layer, half)
        top += 2 * half + layer_gap

    def curve(route: list[int]) -> list[Point]:
        stops = [(xs[n], ys[n] + side * reaches[n]) for n in route for side in (-1, 1)]
        stops[0] = xs[route[0]], ys[route[0]] + sizes[route[0]][1] / 2
        stops[-1] = xs[route[-1]], ys[route[-1]] - sizes[route[-1]][1] / 2
        points = stops[:1]
        for (x, y), (next_x, next_y) in pairwise(stops):
            points += (x, (y + next_y) / 2), (next_x, (y + next_y) / 2), (next_x, next_y)
        return points

    width = max((x + size[0] / 2 for x, size in zip(xs, sizes, strict=True)), default=0)
    centres = [(xs[node], ys[node]) for node in range(len(boxes))]
    return Layout(width, max(0, top - layer_gap), centres, list(map(curve, routes)))


def _across(layers: list[list[int]], widths: list[float], graph: nx.DiGraph[int]) -> list[float]:
    """Move each node to the mean of its neighbours, as nearly as the others of its layer allow."""
    xs, halves = np.zeros(len(widths)), np.array(widths) / 2
    sweeps = [(layers, graph.pred), (layers[::-1], graph.succ)] * _SWEEPS
    for ordered, neighbours in [*sweeps, (layers, graph.to_undirected().adj)]:
        for layer in ordered:
            wanted = {node: fmean(xs[list(neighbours[node]) or [node]]) for node in layer}
            layer.sort(key=wanted.__getitem__)
            packed = np.cumsum(2 * halves[layer] + _GAP) - halves[layer]
            shifts = np.array([wanted[node] for node in layer]) - packed
            pushes = np.maximum.accumulate(shifts) + np.minimum.accumulate(shifts[::-1])[::-1]
            xs[layer] = packed + pushes / 2
    return list(xs - min(xs - halves, default=0))
