import subprocess
import sys

import pytest
import torch
from torch.nn import functional

from modeling.ama.network import BestWindow, Network, context_filters

QUESTIONS = [[3], [], [1, 2, 3, 4, 5, 6, 7, 8, 9], [4, 0, 2], [9, 8, 7, 6, 5], [2, 2, 2, 2, 2, 2]]


@pytest.fixture
def network():
    torch.manual_seed(0)
    network = Network(functional.pad(torch.randn(9, 7), (0, 0, 1, 0)), context_filters(1), 3).double().eval()
    torch.nn.init.normal_(network.bias, std=0.3)
    return network


def plainly(network, questions):
    """Padded to 50 words, with the windows that reach into the padding masked."""
    words = torch.tensor([question + [0] * (50 - len(question)) for question in questions])
    lengths = torch.tensor([len(question) for question in questions])
    biases = network.bias.split([len(weight) for weight in network.weights])
    pooled = []
    for weight, bias in zip(network.weights, biases, strict=True):
        maps = functional.conv1d(network.table[words].transpose(1, 2), weight.transpose(1, 2), bias).relu()
        starts = torch.arange(maps.shape[2])
        allowed = (starts + weight.shape[1] <= lengths[:, None]) | (starts == 0)
        pooled.append(maps.masked_fill(~allowed[:, None], -torch.inf).amax(2))
    return network.output(torch.cat(pooled, dim=1))


@pytest.mark.parametrize("questions", [QUESTIONS, QUESTIONS[:2], QUESTIONS[2:3]])
def test_outputs_and_gradients_are_those_of_a_plain_masked_convolution(network, questions):
    def measured(logits):
        loss = functional.cross_entropy(logits, torch.arange(len(logits)) % 3)
        return logits, torch.autograd.grad(loss, list(network.parameters()))

    torch.testing.assert_close(
        measured(network(questions, torch.float64)), measured(plainly(network, questions))
    )


def test_bfloat16_only_rounds(network):
    exact = plainly(network, QUESTIONS)
    torch.testing.assert_close(network(QUESTIONS, torch.bfloat16), exact, atol=0.02, rtol=0)


def test_a_questions_output_does_not_depend_on_its_batch(network):
    alone = torch.cat([network([question], torch.float64) for question in QUESTIONS])
    torch.testing.assert_close(network(QUESTIONS, torch.float64), alone)


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_padding_never_wins_even_where_it_would_score_highest(precision):
    lengths = torch.tensor([1, 2, 3, 4, 8])
    vectors = (torch.arange(8) < lengths[:, None]).float()[:, :, None]
    best = BestWindow.apply(-torch.ones(1, 3, 1), vectors, lengths, precision)
    assert best.flatten().tolist() == [-1, -2, -3, -3, -3]


def test_the_filters_are_the_papers():
    assert context_filters(5) == {1: 5, 2: 100, 3: 300, 4: 300, 5: 300}


def test_the_network_and_its_benchmark_need_only_torch_and_numpy():
    check = "import sys, benchmarks.cnn; sys.exit(bool({'django', 'pandas', 'msgspec'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
