import pytest

from benchmarks.datasets import main

HEADER = "student,question,skill,correct"


@pytest.fixture
def convert(tmp_path):
    """Lay out the files of a clone, run the command, and return each log's lines."""

    def run(clone, files):
        for name, lines in files.items():
            file = tmp_path / "clones" / clone / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text("\n".join(lines) + "\n")
        main([str(tmp_path / "clones"), str(tmp_path / "out")])
        return {file.stem: file.read_text().splitlines() for file in (tmp_path / "out").iterdir()}

    return run


def preprocessed(*rows):
    return [row.replace(" ", "\t") for row in ("user_id item_id timestamp correct skill_id", *rows)]


def test_assist09_joins_both_splits_and_the_others_stop_at_100_answers(convert, capsys):
    long_history = [f"7 {item} 0 1 500" for item in range(101)]
    converted = [f"7,{item},500,1" for item in range(101)]
    logs = convert(
        "learner-performance-prediction",
        {
            "data/assistments09/preprocessed_data_train.csv": preprocessed(*long_history),
            "data/assistments09/preprocessed_data_test.csv": preprocessed("3 9 0 0 501"),
            "data/assistments15/preprocessed_data_test.csv": preprocessed(*long_history),
            "data/statics/preprocessed_data.csv": preprocessed(*long_history, "8 4 0 0 502"),
        },
    )
    assert logs == {
        "assist09": [HEADER, "3,9,501,0", *converted],
        "assist15": [HEADER, *converted[:100]],
        "statics": [HEADER, *converted[:100], "8,4,502,0"],
    }
    assert "assist09.csv: 2 students, 102 answers" in capsys.readouterr().out


def test_assist17_takes_four_lines_for_each_student_of_five_folds(convert):
    folds = {
        "test2": ["1,60", "5,5,4", "700,700,701", "0,1,1", "2,10", "6", "702", "0"],
        "test3": ["3,20", *(",".join([cell] * 101) for cell in ("7", "703", "1"))],
        "test5": ["4,30", "8", "704", "1"],
        "valid3": ["5,40", "9", "705", "0"],
        "valid5": ["6,50", "3", "706", "1"],
        "train1": ["4,30", "8", "704", "1"],
    }
    files = {f"data/assist2017_pid/assist2017_pid_{fold}.csv": folds[fold] for fold in folds}
    assert convert("AKT", files)["assist17"] == [
        HEADER,
        "10,6,702,0",
        *["20,7,703,1"] * 100,
        "30,8,704,1",
        "40,9,705,0",
        "50,3,706,1",
        "60,5,700,0",
        "60,5,700,1",
        "60,4,701,1",
    ]


def test_forget_se_is_put_in_time_order_and_partial_credit_is_wrong(convert):
    rows = [
        "user_id,qid,sequence_id,log_id,correct",
        "9,71,1,300,1",
        "9,70,10,300,0",
        "9,72,5,200,0.75",
        "4,71,1,100,0",
        "6,72,5,150,1",
    ]
    assert convert("FORGET-SE", {"forget_se.csv": rows})["forget_se"] == [
        f"{HEADER},time",
        "1,71,Git,0,100",
        "2,72,Android,1,150",
        "3,72,Android,0,200",
        "3,71,Git,1,300",
        "3,70,Intellectual Property,0,300",
    ]


def test_fractions_names_the_skills_of_each_item(convert):
    files = {
        "math2015/FrcSub/qnames.txt": ["No.\tSkill Names", "1\tHalve,", "2\tAdd up,", "3\tRound."],
        "math2015/FrcSub/q.txt": ["1\t0\t1", "0\t1\t0"],
        "math2015/FrcSub/data.txt": ["1\t1", "0\t1", "1\t0"],
    }
    assert convert("DINA", files)["fractions"] == [
        HEADER,
        "1,F1,Halve~~Round,0",
        "1,F2,Add up,1",
        "2,F1,Halve~~Round,1",
        "2,F2,Add up,0",
        "3,F1,Halve~~Round,1",
        "3,F2,Add up,1",
    ]


def test_college_judge_counts_only_accepted_submissions_as_correct(convert):
    rows = [
        "createdAt,problemId,status,time,userId",
        "2031-01-02T09:00:00.999Z,aa,Accepted,1s,zed",
        "2031-01-01T09:00:00.250Z,bb,Compilation Error,0s,zed",
        "2031-01-03T09:00:00.000Z,bb,Wrong Answer,2s,amy",
        "2031-01-02T08:00:00.500Z,aa,Accepted,1s,max",
    ]
    assert convert("synapse", {"data/raw/submissions.csv": rows})["college_judge"] == [
        f"{HEADER},time",
        "1,p1,,0,2031-01-03T09:00:00Z",
        "2,p2,,1,2031-01-02T08:00:00Z",
        "3,p1,,0,2031-01-01T09:00:00Z",
        "3,p2,,1,2031-01-02T09:00:00Z",
    ]


def test_missing_repositories_are_named(convert, capsys):
    assert convert("unrelated", {"README.md": ["Nothing to convert"]}) == {}
    said = capsys.readouterr().out.splitlines()
    assert len(said) == 5
    assert "Missing: git clone https://github.com/arghosh/AKT" in said
