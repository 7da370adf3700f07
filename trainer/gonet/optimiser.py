"""SOAP (Vyas and others, 2024): Adam in the eigenbasis of Shampoo's preconditioner.

A convolution's weight is preconditioned along its window, its inputs and its outputs separately,
which keeps every factor small. Parameters of one shape are stacked and updated together.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM, _VARIANCE_DECAY, _FACTOR_DECAY = 0.9, 0.99, 0.99
_STEPS_PER_BASIS = {"cpu": 20, "cuda": 200}
"""The preconditioning interval. A GPU steps much faster, but finds eigenvectors no faster."""
_FIRST_STEPS = 10
"""This many first steps each get a new basis, since the factors are far from full rank."""
_EPSILON = 1e-10


class _Stack:
    def __init__(self, parameters: list[Tensor]) -> None:
        self.parameters = parameters
        first = parameters[0]
        self.is_matrix = first.dim() > 1
        sides = [first.shape[:-2].numel(), *first.shape[-2:]] if self.is_matrix else [len(first)]
        self.shape = [len(parameters), *sides]
        self.momentum, self.variance = first.new_zeros(self.shape), first.new_zeros(self.shape)
        self.axes = [axis for axis, side in enumerate(sides, 1) if self.is_matrix and side > 1]
        squares = [(len(parameters), self.shape[axis], self.shape[axis]) for axis in self.axes]
        self.factors = [first.new_zeros(square) for square in squares]
        self.bases = [first.new_zeros(square) for square in squares]

    def direction(self, gradients: list[Tensor], step: int) -> Tensor:
        gradient = torch.stack(gradients).view(self.shape)
        for axis, factor in zip(self.axes, self.factors, strict=True):
            rows = gradient.movedim(axis, 1).flatten(2)
            factor.baddbmm_(rows, rows.mT, beta=_FACTOR_DECAY)
        if step % _STEPS_PER_BASIS[gradient.device.type] == 0 or step < _FIRST_STEPS:
            self._update_bases()
        rotated = self._rotate(gradient, self.bases)
        self.momentum.lerp_(rotated, 1 - _MOMENTUM)
        self.variance.lerp_(rotated.square_(), 1 - _VARIANCE_DECAY)
        correction = (1 - _VARIANCE_DECAY ** (step + 1)) ** 0.5 / (1 - _MOMENTUM ** (step + 1))
        direction = (self.momentum / self.variance.sqrt().add_(_EPSILON)).mul_(correction)
        return self._rotate(direction, [basis.mT for basis in self.bases])

    def _update_bases(self) -> None:
        bases = [_eigenvectors(factor) for factor in self.factors]
        changes = [old.mT @ new for old, new in zip(self.bases, bases, strict=True)]
        self.momentum = self._rotate(self.momentum, changes).contiguous()
        # The variances move as those of uncorrelated coordinates would.
        self.variance = self._rotate(self.variance, [change**2 for change in changes]).contiguous()
        self.bases = bases

    def _rotate(self, x: Tensor, matrices: list[Tensor]) -> Tensor:
        for axis, matrix in zip(self.axes, matrices, strict=True):
            if axis == 1:
                x = matrix.mT @ x.flatten(2)
            elif axis == 2:
                x = matrix.mT[:, None] @ x
            else:
                x = x.flatten(1, 2) @ matrix
            x = x.view(self.shape)
        return x if matrices else x.clone()


def _eigenvectors(factor: Tensor) -> Tensor:
    # Inputs that are never set make a factor singular, and the eigensolver may then fail.
    diagonal = factor.diagonal(dim1=1, dim2=2)
    scale = diagonal.mean(1)[:, None, None] + 1e-30
    regularised = (factor / scale).nan_to_num().cpu() + 1e-4 * torch.eye(factor.shape[1])
    vectors: Tensor = torch.linalg.eigh(regularised).eigenvectors
    return vectors.to(factor.device)


class Soap:
    """The SOAP optimiser. Weight decay is decoupled, and spares scales and biases."""

    def __init__(self, parameters: Iterable[Tensor], weight_decay: float) -> None:
        self._parameters = list(parameters)
        self._weight_decay = weight_decay
        self._steps = 0
        self._indexes: dict[torch.Size, list[int]] = {}
        for index, parameter in enumerate(self._parameters):
            self._indexes.setdefault(parameter.shape, []).append(index)
        self._stacks = [
            _Stack([self._parameters[index] for index in indexes])
            for indexes in self._indexes.values()
        ]

    @torch.no_grad()
    def step(self, gradients: list[Tensor], rate: float) -> None:
        for stack, indexes in zip(self._stacks, self._indexes.values(), strict=True):
            direction = stack.direction([gradients[index] for index in indexes], self._steps)
            if stack.is_matrix:
                torch._foreach_mul_(stack.parameters, 1 - rate * self._weight_decay)
            updates = direction.view(-1, *stack.parameters[0].shape).unbind()
            torch._foreach_add_(stack.parameters, updates, alpha=-rate)
        self._steps += 1

    def state(self) -> tuple[int, list[list[Tensor]]]:
        tensors = [[it.momentum, it.variance, *it.factors, *it.bases] for it in self._stacks]
        return self._steps, tensors

    def restore(self, state: tuple[int, list[list[Tensor]]]) -> None:
        self._steps = state[0]
        for own, saved in zip(self.state()[1], state[1], strict=True):
            for tensor, values in zip(own, saved, strict=True):
                tensor.copy_(values)
