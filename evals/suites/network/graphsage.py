"""The GraphSAGE baseline: two layers over sampled neighbours, on the better of two graphs."""

import math
from typing import Any

import numpy as np

from ....ledger import Book
from ....tools.network.clock import is_counter
from ....tools.network.graph import network_of
from ....tools.network.keys import Key, key_of
from ....tools.profiles.columns import Flags, Floats, Integers, numbers, spread_sample
from ....tools.profiles.giveaways import usable_columns

USUAL_LINKS = ("card1", "addr1", "P_emaildomain", "DeviceInfo")
FAN_OUT, HIDDEN, BATCH = 6, 64, 256
HONEST_PER_FRAUD = 5  # drawn afresh for each epoch
MOST_EPOCHS, PATIENCE = 40, 5


def graphsage_scores(book: Book, seeds: int) -> tuple[Floats, str]:
    """Each row's probability of fraud, averaged over the seeds, and which links were better.

    The links and the number of epochs are chosen on the last fifth of the labelled rows.
    """
    network, features = network_of(book), _features(book)
    fraud = network.labels == 1
    known = np.flatnonzero(~np.isnan(network.labels))
    known = known[np.argsort(network.times[known], kind="stable")]
    usual = [key_of(book, c) for c in usable_columns(book) if c.name in USUAL_LINKS]
    ours = [Key(k.names, k.parts, np.where(k.hubs[k.codes], -1, k.codes)) for k in network.keys]
    tables = {
        name: _neighbours(keys, network.times)
        for name, keys in (("its usual links", usual), ("crossfoot's links", ours))
        if keys
    }
    trials = {
        name: _trial(Sage(features, table, 0), known, fraud) for name, table in tables.items()
    }
    best = max(trials, key=lambda name: trials[name])
    scored, odds = np.flatnonzero(np.isnan(network.labels)), np.zeros(book.size)
    for seed in range(seeds):
        sage = Sage(features, tables[best], seed)
        for _ in range(trials[best][1]):
            sage.train_epoch(known, fraud)
        odds[scored] += sage.log_odds(scored) / seeds
    honest = (~fraud[known]).sum()
    odds += np.log(min(HONEST_PER_FRAUD * fraud.sum(), honest) / honest)
    return 1 / (1 + np.exp(-odds)), f"{best}, {trials[best][1]} epochs"


def _trial(sage: "Sage", known: Integers, fraud: Flags) -> tuple[float, int]:
    """The best AUROC on held-out rows, and the epoch that reached it."""
    from sklearn.metrics import roc_auc_score

    training, held = np.split(known, [int(0.8 * len(known))])
    honest = held[~fraud[held]]
    held = np.concatenate([held[fraud[held]], honest[spread_sample(len(honest), 5000)]])
    best = (0.0, 1)
    for epoch in range(1, MOST_EPOCHS + 1):
        sage.train_epoch(training, fraud)
        best = max(best, (float(roc_auc_score(fraud[held], sage.log_odds(held))), epoch))
        if epoch - best[1] >= PATIENCE:
            break
    return best


class Sage:
    def __init__(self, features: Floats, neighbours: Integers, seed: int) -> None:
        import torch
        from torch_geometric.nn import SAGEConv

        self.torch: Any = torch
        self.torch.manual_seed(seed)
        self.random, self.neighbours = np.random.default_rng(seed), neighbours
        self.features = self.torch.from_numpy(features)
        self.layers: Any = torch.nn.ModuleList(
            [
                SAGEConv(features.shape[1], HIDDEN),
                SAGEConv(HIDDEN, HIDDEN),
                torch.nn.Linear(HIDDEN, 1),
            ]
        )
        self.optimiser: Any = torch.optim.AdamW(self.layers.parameters(), 3e-3, weight_decay=0.05)

    def train_epoch(self, rows: Integers, fraud: Flags) -> None:
        frauds = rows[fraud[rows]]
        honest = self.random.permutation(rows[~fraud[rows]])[: HONEST_PER_FRAUD * len(frauds)]
        self.layers.train()
        for batch in _batches(self.random.permutation(np.concatenate([frauds, honest]))):
            truth = self.torch.from_numpy(fraud[batch]).float()
            loss = self.torch.nn.functional.binary_cross_entropy_with_logits(
                self._forward(batch), truth
            )
            self.optimiser.zero_grad()
            loss.backward()
            self.optimiser.step()

    def log_odds(self, rows: Integers) -> Floats:
        self.layers.eval()
        with self.torch.no_grad():
            return np.concatenate([self._forward(batch).numpy() for batch in _batches(rows)])

    def _forward(self, rows: Integers) -> Any:
        return self.layers[2](self._embed(rows, 1))[:, 0]

    def _embed(self, rows: Integers, layer: int) -> Any:
        if layer < 0:
            return self.features[rows]
        drawn = self.random.permuted(self.neighbours[rows], axis=1)
        drawn = np.take_along_axis(drawn, np.argsort(drawn < 0, axis=1, kind="stable"), axis=1)
        targets, slots = np.nonzero(drawn[:, :FAN_OUT] >= 0)
        below = self._embed(np.concatenate([rows, drawn[targets, slots]]), layer - 1)
        edges = self.torch.from_numpy(np.array([np.arange(len(targets)), targets]))
        hidden = self.layers[layer]((below[len(rows) :], below[: len(rows)]), edges).relu()
        return self.torch.nn.functional.dropout(hidden, 0.2, self.layers.training)


def _batches(rows: Integers) -> list[Integers]:
    return np.array_split(rows, math.ceil(len(rows) / BATCH))


def _neighbours(keys: list[Key], times: Floats) -> Integers:
    """For each row and key, the two rows before and the two after it. -1 stands for none."""
    columns: list[Integers] = []
    for key in keys:
        order = np.lexsort((times, key.codes))
        for step in (-2, -1, 1, 2):
            other = np.empty_like(order)
            other[order] = np.roll(order, step)
            columns.append(np.where((key.codes[other] == key.codes) & (key.codes >= 0), other, -1))
    return np.column_stack(columns)


def _features(book: Book) -> Floats:
    """Numbers logged and standardised with their blanks marked; categories by value and count."""
    parts: list[Any] = []
    for column in usable_columns(book):
        if column.kind == "number" and not is_counter(column):
            values = np.arcsinh(numbers(book, column.sql))
            parts.append(np.nan_to_num((values - np.nanmean(values)) / (np.nanstd(values) + 1e-9)))
            if column.filled < 1:
                parts.append(np.isnan(values))
        elif column.kind == "category":
            key = key_of(book, column)
            commonest = np.argsort(-key.sizes[:-1], kind="stable")[:12]
            parts += [key.codes == code for code in commonest]
            parts.append(np.log1p(key.sizes[key.codes]) / 5)
    return np.column_stack([part.astype(np.float32) for part in parts])
