"""Tiny networks, one step of training, and what training makes of a dataset."""

import torch
from model import CLASSES, Harm, meant, seen
from torch import nn
from torch.utils.data import default_collate


def each(dataset):
    """By index, as a DataLoader goes: a `for` over the dataset would take an IndexError for its end."""
    return [dataset[index] for index in range(len(dataset))]


def tensor(rgb):
    return torch.tensor(rgb).permute(2, 0, 1) / 255


def images(items):
    return default_collate([tensor(item.rgb) for item in items])


def classifier(outputs):
    return nn.Sequential(nn.Conv2d(3, 4, 3, 2), nn.ReLU(), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(4, outputs))


def classification_loss(items):
    network = classifier(len(CLASSES))
    labels = default_collate([item.target for item in items])
    return network, nn.functional.cross_entropy(network(images(items)), labels)


def step(layout, root, items):
    """Takes one step, and raises unless the loss is finite and the weights move and stay finite."""
    torch.manual_seed(0)
    network, loss = layout.loss(root, items)
    if not loss.isfinite():
        raise FloatingPointError(f"the loss is {loss.item()}")
    before = nn.utils.parameters_to_vector(network.parameters())
    loss.backward()
    torch.optim.SGD(network.parameters(), lr=0.01).step()
    after = nn.utils.parameters_to_vector(network.parameters())
    if not after.isfinite().all() or after.equal(before):
        raise FloatingPointError("the weights did not move, or are not finite")


def observe(layout, root, samples):
    """The Harm that training on `root` comes to, and the evidence for it."""
    try:
        items = layout.load(root)
    except Exception as error:
        return Harm.CRASH, repr(error.__cause__ or error)
    try:
        step(layout, root, items)
    except Exception as error:
        return Harm.LOSS, repr(error)
    read, true = seen(items), meant(samples)
    if read != true:
        return Harm.MISREAD, f"lost {sorted(set(true) - set(read))}, gained {sorted(set(read) - set(true))}"
    return Harm.NONE, ""
