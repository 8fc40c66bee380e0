import json

import pytest

from livekt_core import LogError
from livekt_core.evaluation.judge_format import judge_folder, read_judge
from livekt_core.evaluation.protocols import class_settings, paper_settings
from tests.models.small_classes import log_of, quiz


def histories(answers):
    return answers.groupby("student")["question"].agg(list).to_dict()


def test_the_paper_hides_answer_t_of_a_fifth_of_the_students():
    [setting] = paper_settings(quiz(students=20, questions=8), lengths=[5])
    [case] = setting.cases
    assert case.hidden["question"].tolist() == ["q4"] * 4
    seen = histories(case.seen.answers)
    assert len(seen) == 20
    for student, questions in seen.items():
        assert questions == [f"q{n}" for n in range(4 if student in case.test_students else 5)]


def test_folds_test_each_student_once_and_short_histories_are_dropped():
    log = quiz(students=12, questions=6).first(12 * 6 - 2)  # s10 and s11 have five answers
    [setting] = paper_settings(log, lengths=[5, 20], folds=3)
    tested = [student for case in setting.cases for student in case.hidden["student"]]
    assert sorted(tested) == [f"s{n}" for n in range(10)]
    assert setting.cases[0].seen.answers["student"].nunique() == 10


def test_the_seed_decides_the_split():
    log = quiz(students=40)
    first, again, other = (paper_settings(log, seed=seed)[0].cases[0] for seed in (0, 0, 1))
    assert first.test_students == again.test_students != other.test_students


@pytest.mark.parametrize(("students", "size"), [(45, 30), (12, 12)])
def test_a_class_is_asked_for_each_students_next_answer(students, size):
    [setting] = class_settings(quiz(students, questions=10), classes=5)
    assert setting.label == f"Classes of {size}"
    for case in setting.cases:
        seen = histories(case.seen.answers)
        assert len(seen) == size
        assert case.hidden["student"].is_unique
        for student, question in case.hidden[["student", "question"]].to_numpy():
            assert question == f"q{len(seen[student])}"


def test_a_log_too_small_is_refused():
    with pytest.raises(LogError, match=r"needs 5 students with 6 or more answers.*has 3"):
        paper_settings(quiz(students=3))
    with pytest.raises(LogError, match="No test student has 20 answers"):
        paper_settings(quiz(), lengths=[20])
    with pytest.raises(LogError, match="too short to benchmark"):
        class_settings(log_of(("a", "q", "", 1)))


def write_judge(folder, problems, users):
    (folder / "problems.json").write_text(json.dumps(problems))
    (folder / "user_submissions.json").write_text(json.dumps(users))


def test_a_judges_users_are_students_even_in_one_group(tmp_path):
    tries = [{"problem": 1, "verdict": 0}] * 2 + [{"problem": 0, "verdict": 1}]
    users = [
        {"group": 0, "submissions": tries},
        {"group": 0, "submissions": [{"problem": 7, "verdict": 2}]},
    ]
    write_judge(tmp_path, [{"id": 0, "tags": [5, 3]}, {"id": 1, "tags": []}], users)

    answers = read_judge(judge_folder([tmp_path / "problems.json"])).answers

    assert answers[["student", "question", "skill", "correct"]].to_numpy().tolist() == [
        ["0", "1", "", 0],
        ["0", "1", "", 0],
        ["0", "0", "3~~5", 1],
        ["1", "7", "", 0],
    ]


@pytest.mark.parametrize(
    ("problems", "users", "message"),
    [
        ({"id": 0}, [], "problems.json should be JSON like"),
        ([{"id": 0, "tags": "dp"}], [], "problems.json should be JSON like"),
        ([], [{"submissions": [{"problem": 0}]}], "user_submissions.json should be JSON like"),
        ([], [{"submissions": [{"problem": 0, "verdict": "OK"}]}], '"verdict": 1'),
        ([], [], "holds no submissions"),
    ],
)
def test_a_misshapen_judge_file_is_named(tmp_path, problems, users, message):
    write_judge(tmp_path, problems, users)
    with pytest.raises(LogError, match=message):
        read_judge(tmp_path)


def test_a_missing_judge_file_is_named(tmp_path):
    with pytest.raises(LogError, match=r"There is no problems\.json in"):
        read_judge(judge_folder([tmp_path]))
