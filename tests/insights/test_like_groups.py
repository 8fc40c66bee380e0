import numpy as np
import pandas as pd
from hypothesis import given, settings

from livekt_core.insights.like_groups import describe, link_by_attention
from livekt_core.models import load_model
from tests.models.small_classes import answer_lists, log_of


def linked(log):
    asked = log.answers[["question", "skill"]].drop_duplicates("question")
    students = log.answers["student"].unique()
    return link_by_attention(load_model().read(log), students, asked)


def test_equally_able_pupils_are_grouped_by_the_mistakes_that_they_make():
    rng = np.random.default_rng(0)
    log = log_of(
        *(
            (f"{s}", f"q{q}", "", rng.random() < 0.4, "ABC"[s % 3])
            for q in range(16)
            for s in range(27)
        )
    )
    assert sorted(sorted({int(s) % 3 for s in group}) for group in linked(log)) == [[0], [1], [2]]


@settings(max_examples=25)
@given(answer_lists.filter(lambda answers: len({answer[0] for answer in answers}) > 3))
def test_everyone_is_in_one_group_and_every_first_try_is_counted(answers):
    log = log_of(*answers)
    groups = describe(log, linked(log))
    assert sorted(one for group in groups for one in group.students) == sorted(
        {a[0] for a in answers}
    )
    assert sum(group.answers for group in groups) == len({answer[:2] for answer in answers})


def test_what_a_group_has_in_common_can_be_recounted():
    sheets = {"a": "x✓✓-", "b": "X✓✓-", "c": "x-✓-", "d": "✓✓-✓", "e": "✓✓-✓", "f": "x✓--"}
    log = log_of(
        *(
            (who, f"Q{n}", "", given == "✓", given.strip("-"))
            for who, sheet in sheets.items()
            for n, given in enumerate(sheet, 1)
        )
    )
    lower, higher = describe(log, [list("def"), list("abc")])[::-1]
    assert {(lower.right, lower.answers), (higher.right, higher.answers)} == {(5, 12), (7, 12)}
    assert higher.in_common == [
        ("Q1", "All 3 chose “x”; only 1 of the other 3 did."),
        ("Q4", "All 3 missed it; only 1 of the other 3 did."),
        ("Q3", "All 3 got it right; none of the other 3 did."),
    ]


def test_a_topic_is_named_only_where_the_group_is_further_behind_than_usual():
    def in_common(right_at_shape):
        rows = [
            (f"s{s}", f"{skill}{s}{q}", skill, s > 3 or q < right)
            for skill, right in (("Sums", 2), ("Shape", right_at_shape))
            for s in range(8)
            for q in range(4)
        ]
        students = pd.unique(np.array([row[0] for row in rows])).tolist()
        return describe(log_of(*rows), [students[:4], students[4:]])[0].in_common

    assert in_common(2) == []
    assert in_common(0) == [("The topic Shape", "0 of 16 right (0%), against 100% for the others.")]
