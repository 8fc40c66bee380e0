"""How findings are put to a teacher. Every figure here can be recounted from the class's files."""

from livekt_core.insights import wording
from livekt_core.insights.findings import ClassFinding, Finding, Flag
from livekt_core.insights.keys import KeyDoubt
from livekt_core.insights.outlook import Outlook, Review
from livekt_core.insights.quizzes import Quiz, Record

LABELS = {
    Flag.FALLEN: "Has fallen",
    Flag.GAP: "One gap",
    Flag.AWAY: "Was away",
    Flag.RISEN: "Has risen",
    Flag.STUCK: "Stuck",
    Flag.STRUGGLING: "Finding it hard",
    Flag.TOO_LITTLE_EVIDENCE: "Few answers",
}
RULES = {
    Flag.FALLEN: "Their last one to three quizzes went far worse than before, beside classmates.",
    Flag.GAP: "Three quarters right on everything else, and far worse on one or two recent topics.",
    Flag.AWAY: "They usually take part, but did not sit their section's latest quiz.",
    Flag.RISEN: "Their last one to three quizzes went far better than before, beside classmates.",
    Flag.STUCK: "Ten tries at a recent skill or question, mostly wrong, never three right running.",
    Flag.STRUGGLING: "Further behind classmates lately than luck explains, and the model agrees.",
    Flag.TOO_LITTLE_EVIDENCE: "Fewer than five answers, so their chances mostly reflect the class.",
}
_ACTIONS = {
    Flag.FALLEN: "Ask what has changed, then go over {}.",
    Flag.GAP: "Check the first steps of {} with them.",
    Flag.AWAY: "Go through {} with them.",
    Flag.RISEN: "Tell them so, and set harder work on {}.",
    Flag.STUCK: "Work through one example of {} together.",
    Flag.STRUGGLING: "Start with {}.",
}


def evidence(finding: Finding) -> str:
    own, other, quizzes = finding.own, finding.other, finding.quizzes
    topics = wording.listed(finding.topics)
    window = f", counting from {finding.counted_from}" * bool(finding.counted_from)
    match finding.flag:
        case Flag.FALLEN | Flag.RISEN:
            when = f"in {quizzes[0]}" if len(quizzes) == 1 else f"from {quizzes[0]} on"
            return f"{out_of(own)} right {when}, after {out_of(other)} before{window}."
        case Flag.GAP:
            rest = f"{out_of(other)} on everything else{window}"
            return f"{out_of(own)} right on {topics}, and {rest}."
        case Flag.AWAY:
            missed = (
                wording.listed(quizzes) if len(quizzes) < 3 else f"anything from {quizzes[0]} on"
            )
            return f"Did not sit {missed}."
        case Flag.STUCK:
            return f"{own.total} tries at {topics}, and {own.right} right."
        case Flag.STRUGGLING:
            return (
                f"Right first time on {own.right} of their last {own.total} questions. "
                f"Classmates had {wording.percent(other.share)} on the same ones."
            )
    return (
        f"Only {wording.counted(own.total, 'answer')} so far." if own.total else "No answers yet."
    )


def action(finding: Finding) -> str:
    otherwise = "that work" if finding.flag is not Flag.RISEN else "the next topic"
    return _ACTIONS.get(finding.flag, "").format(wording.listed(finding.topics) or otherwise)


def about_class(finding: ClassFinding) -> str:
    return (
        f"In the whole class, {finding.count} of the {finding.students} who tried {finding.topic} "
        "are stuck on it. Reteach it to everyone."
    )


def about_key(doubt: KeyDoubt) -> str:
    marked = f"In all, {out_of(doubt.marked_right)} were marked right"
    if doubt.rival:
        key = f" for {wording.response(doubt.key)}" * bool(doubt.key)
        return (
            f"{marked}{key}, and {doubt.rival_count} said {wording.response(doubt.rival)}. "
            "Either the key is wrong, or that is a mistake to go over."
        )
    if doubt.may_be_just_hard:
        return f"{marked}. It may just be hard."
    return (
        f"{marked}. Strong pupils did no better: {out_of(doubt.strong)} of those who did best on "
        f"other questions, and {out_of(doubt.weak)} of those who did worst."
    )


def score(quiz: Quiz, student: str) -> str:
    own = quiz.records.loc[student]
    if quiz.has_marks:
        return f"{round(own['marks'], 2):g} of {own['out_of']:g} marks"
    return f"{own['right']:g} of {own['total']:g}"


def what_is_known(outlook: Outlook) -> str:
    if not outlook.known:
        return "These questions are unknown to the model, so it goes by each pupil's record."
    if outlook.known < outlook.questions:
        return f"The model has seen answers to {outlook.known} of these {outlook.questions}."
    return "The model has seen other pupils answer all of these questions."


def about_review(review: Review) -> str:
    students = wording.counted(review.students, "pupil")
    miss = f"{review.typical_miss:.1f} of {review.outlook.questions} questions"
    return f"{review.within} of {students} scored within their range. The average miss was {miss}."


def out_of(record: Record) -> str:
    return f"{record.right} of {record.total}"
