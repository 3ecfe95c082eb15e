import random
from statistics import stdev

from pytest import approx

from kbpredict.analysis.estimates import Estimate, percentage, quantile, ratio


def test_messages_of_one_size_give_the_usual_interval_of_a_mean():
    parts = [1, 4, 2, 5]
    margin = 1.96 * stdev(parts) / 4**0.5
    estimate = ratio(parts, [1] * 4)
    assert (estimate.value, estimate.interval) == (3, approx((3 - margin, 3 + margin), abs=1e-3))


def test_longer_messages_are_not_more_evidence():
    assert ratio([0, 100, 100], [100] * 3).interval == approx(ratio([0, 1, 1], [1] * 3).interval)


def test_one_message_with_words_gives_no_interval():
    assert percentage([1, 0], [4, 0]) == Estimate(25)


def test_a_percentage_stays_within_its_range():
    assert percentage([0, 1], [1, 1]) == Estimate(50, (0, 100))


def test_intervals_hold_the_truth_19_times_in_20_though_words_go_together():
    chance = random.Random(0)
    shares = medians = 0
    for _ in range(400):
        levels = [chance.gauss(0, 1) for _ in range(100)]
        groups = [[chance.gauss(x, 0.5) for _ in range(chance.randint(1, 9))] for x in levels]
        above = [sum(value > 0 for value in group) for group in groups]
        low, high = percentage(above, list(map(len, groups))).interval
        shares += low < 50 < high
        low, high = quantile(groups, 0.5).interval
        medians += low < 0 < high
    assert (shares / 400, medians / 400) == approx((0.95, 0.95), abs=0.03)
