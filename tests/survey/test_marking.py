import random

import numpy as np
import pytest

from survey.models import Answer
from survey.questions.kinds import Prompt, Reply, ShownItem
from survey.questions.registry import KINDS
from survey.questions.splits import MOST_MARKS, STEPS

SPLITS, LABELS = KINDS["splits"], ["1", "2", "3", "4"]


def test_marks_come_back_exactly_from_the_database_and_a_table_on_any_axis():
    stream = random.Random(0)
    for _ in range(300):
        width = 10 ** stream.uniform(-90, 80)
        low = width * stream.choice([-1, 1]) * 10 ** stream.uniform(-3, 12)
        item = ShownItem(1, "main", "", "", {"low": low, "high": low + width})
        steps = sorted(stream.sample(range(1, STEPS + 1), stream.randint(0, MOST_MARKS)))
        prompt = Prompt(SPLITS, 1, item, "q", "", LABELS, "", bytes(steps).hex() or "none")
        reply = prompt.reply
        assert reply.value == min(len(steps) + 1, 4)
        shares = [(mark - low) / width for mark in reply.marks]
        assert shares == pytest.approx([step / STEPS for step in steps], abs=0.001)
        assert SPLITS.choice_of(prompt, reply) == prompt.choice
        assert SPLITS.from_cell(SPLITS.cell_of(reply), LABELS) == reply


@pytest.mark.parametrize("cell", ["x", "1, 2", "1,2,3", "nan", "1e999", "none 1", "1_0", "1 " * 12])
def test_a_cell_that_holds_no_marks_is_refused(cell):
    with pytest.raises(ValueError, match="give "):
        SPLITS.from_cell(cell, LABELS)


def test_a_cell_may_have_any_order_and_a_decimal_comma():
    assert SPLITS.from_cell("2,5  -1E3 2.5", LABELS) == Reply(3, [-1000, 2.5])
    assert SPLITS.cell_of(Reply()) == ""


def test_simulated_marks_lie_in_the_valleys_and_agree_with_the_count(make_study, command):
    make_study('ask = ["count", "splits"]\nhighest_option = 10\n')
    command("simulate", "small", "--respondents", 40)
    answers = Answer.objects.order_by("respondent", "item")
    splits = list(answers.filter(question__kind="splits"))
    counts = list(answers.filter(question__kind="count").values_list("value", flat=True))
    assert [each.value for each in splits] == [len(each.marks) + 1 for each in splits] == counts
    trio = np.array([each.marks for each in splits[2::3] if each.value == 3])
    assert len(trio) > 20
    assert trio.mean(axis=0) == pytest.approx([5, 15], abs=0.5)
    assert trio.std(axis=0).min() > 0.1
