from benchmarks.findings import NAMES
from livekt_core import read_log
from livekt_core.insights.mistake_groups import mistake_groups
from sample_data.simulate_term import Planted, term
from tests.insights.weeks import sample, sample_table


def test_the_samples_group_is_the_planted_one_and_its_evidence_can_be_recounted():
    [group], table = sample().mistake_groups, sample_table()
    assert set(group.students) == set(table["student"].unique()[Planted().trapped])
    assert len({one.quiz for one in group.mistakes}) > 2
    for one in group.mistakes:
        wording = one.question.removesuffix(f" ({one.quiz})")
        rows = table[
            (table[["quiz", "wording", "response"]] == [one.quiz, wording, one.response]).all(
                axis=1
            )
        ]
        inside = rows["student"].isin(group.students)
        assert (sorted(rows["student"][inside]), (~inside).sum()) == (
            sorted(one.students),
            one.others,
        )


def test_popular_wrong_answers_alone_make_no_group():
    logs = (read_log(term(NAMES, seed, None).drop(columns="is_miskeyed")) for seed in range(12))
    assert sum(len(mistake_groups(log)) for log in logs) == 0


def test_without_responses_there_is_nothing_to_say():
    assert mistake_groups(read_log(sample_table().drop(columns=["response", "key"]))) == []
