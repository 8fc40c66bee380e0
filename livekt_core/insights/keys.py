"""Questions whose answer key may be wrong.

The true answer is the one that strong students choose more than weak ones, and usually the one that
most choose. So each popular response is tried in the key's place, and the likelier story wins.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, gammaln

from livekt_core.insights.ability import log_sum, strength_elsewhere
from livekt_core.insights.quizzes import Record
from livekt_core.insights.tallies import first_tries, right_answer
from livekt_core.log import Log, all_as_meant

ENOUGH_STUDENTS = 10

_ODDS_TO_WARN, _ODDS_TO_DISCOUNT = 0.5, 20.0  # against the key
_ODDS_WITHOUT_RESPONSES = 7.0  # then a hard question looks much the same
# A common misconception often draws about as many as the key, so without a lead it takes more.
_RIVALS_LEAD, _ODDS_FOR_A_TIE = 1.2, 40.0
_OPTIONS, _RIVALS = 4, 3
_STRENGTHS = np.linspace(-3, 3, 25)
# What a sound question may be like: how sharply it tells students apart, and how easy it is.
_SLOPE, _EASE = (one.ravel() for one in np.meshgrid([0.5, 0.9, 1.4], np.linspace(-3.5, 4, 31)))
_PRIOR = -0.5 * ((_EASE - 0.5) / 1.15) ** 2 - log_sum(-0.5 * ((_EASE - 0.5) / 1.15) ** 2)
_KNOWS = 0.08 + 0.9 * expit(_STRENGTHS[:, None] * _SLOPE + _EASE)  # strength by kind of question
_LUCKY_SHARES = np.linspace(0.1, 0.7, 7)  # of the wrong answers, those that a wrong key rewards


@dataclass(frozen=True)
class KeyDoubt:
    """`rival` is the response that looks right, chosen by `rival_count`; empty if none is known.

    `strong` and `weak` are the thirds of those who tried it that did best and worst elsewhere.
    """

    question: str
    marked_right: Record
    strong: Record
    weak: Record
    rival: str = ""
    rival_count: int = 0
    odds: float = 1.0
    key: str = ""

    @property
    def may_be_just_hard(self) -> bool:
        """Without responses, a question that nearly all missed could be either."""
        return not self.rival and self.weak.right <= self.strong.right + 1

    @property
    def is_likely(self) -> bool:
        """Enough so for nobody to be judged on the question."""
        return self.odds >= _ODDS_TO_DISCOUNT and not self.may_be_just_hard


def key_doubts(log: Log) -> list[KeyDoubt]:
    """From first tries. A key that the teacher has checked is not doubted."""
    tries = first_tries(log.answers)[["student", "question", "correct", "score", "response"]]
    tries = tries.assign(strength=strength_elsewhere(tries))
    outcomes = tries.groupby("question", sort=False)["correct"]
    is_open = (outcomes.transform("size") >= ENOUGH_STUDENTS) & (outcomes.transform("mean") < 0.6)
    tries = tries[is_open & ~tries["question"].isin([*log.checked, *_solved_by_retrying(log)])]
    level = np.digitize(tries["strength"], (_STRENGTHS[1:] + _STRENGTHS[:-1]) / 2)
    correct, responses = tries["correct"].to_numpy() == 1, tries["response"].to_numpy()
    meant, doubts = ("=" + all_as_meant(tries["response"])).to_numpy(), []
    for question, rows in tries.groupby("question", sort=False).indices.items():
        odds, rival, count = _against_key(level[rows], correct[rows], responses[rows], meant[rows])
        if odds > np.log(_ODDS_TO_WARN if rival else _ODDS_WITHOUT_RESPONSES):
            ranked, third = tries.iloc[rows].sort_values("strength", kind="stable"), len(rows) // 3
            whole, strong, weak = map(Record.of, (ranked, ranked[-third:], ranked[:third]))
            odds = float(np.exp(min(odds, 50)))
            key = right_answer(log, ranked)
            doubts.append(KeyDoubt(str(question), whole, strong, weak, rival, count, odds, key))
    return doubts


def _solved_by_retrying(log: Log) -> list[str]:
    """Such as a contest's problems, where a first try is often wrong and nothing is amiss."""
    answers = log.answers
    retries = answers[answers.duplicated(["student", "question", "quiz"])]
    solvers = retries[retries["correct"] == 1].groupby("question")["student"].nunique()
    students = answers.groupby("question")["student"].nunique()
    is_judged = not answers["response"].any() and 4 * len(retries) > len(answers)
    return list(
        students.index if is_judged else solvers.index[5 * solvers > students[solvers.index]]
    )


def _against_key(
    level: np.ndarray, correct: np.ndarray, responses: np.ndarray, meant: np.ndarray
) -> tuple[float, str, int]:
    """The log-odds, as evidence, that another response is right; which; and how many gave it."""
    wrong = responses[~correct]
    if (wrong != "").sum() < len(wrong) / 2:
        rewarded = (1 - _KNOWS)[..., None] * _LUCKY_SHARES
        stories = [_fit(level, correct, rewarded[..., n]) for n in range(len(_LUCKY_SHARES))]
        return log_sum(stories) - np.log(len(stories)) - _fit(level, correct, _KNOWS), "", 0

    options, first, chosen, counts = np.unique(
        np.where(correct, "", meant).astype(str), True, True, True
    )
    if options[0]:  # nobody chose the key
        options, first, counts, chosen = (
            np.r_[[""], options],
            np.r_[0, first],
            np.r_[0, counts],
            chosen + 1,
        )

    def story(true: int) -> float:
        others, kinds = np.delete(counts, true), max(len(options), _OPTIONS) - 1
        spread = gammaln(kinds) - gammaln(kinds + others.sum()) + gammaln(others + 1).sum()
        return _fit(level, chosen == true, _KNOWS) + spread

    rivals = [one for one in np.argsort(-counts, kind="stable") if options[one] not in ("", "=")]
    if not rivals:
        return -np.inf, "", 0
    odds = {
        one: story(one) - np.log(1 if counts[one] > _RIVALS_LEAD * counts[0] else _ODDS_FOR_A_TIE)
        for one in rivals[:_RIVALS]
    }
    best = max(odds, key=odds.__getitem__)
    return odds[best] - story(0) - np.log(_RIVALS), responses[first[best]], int(counts[best])


def _fit(level: np.ndarray, is_chosen: np.ndarray, chance: np.ndarray) -> float:
    """The log-likelihood of who chose something, over all kinds of question."""
    chose, did_not = (
        np.bincount(level[some], minlength=len(chance)) for some in (is_chosen, ~is_chosen)
    )
    return log_sum(_PRIOR + chose @ np.log(chance) + did_not @ np.log1p(-chance))
