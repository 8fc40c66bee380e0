"""The network. It reads each answer once, and then a query attends in two directions.

1. Reading gives each answer a state, and adds what that says to the tallies of its groups.
2. A query starts from its groups' tallies.
3. It attends along its own row: the student's latest answers.
4. It attends across rows: the classmates who are most like the student.

Shapes: N answers, Q queries, K skills on one of them, H of the student's own answers,
C classmates, E sums in a tally, and D the width of a query's state.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu, softplus

from livekt_core.models.builtin.codes import CodedAnswers
from livekt_core.models.builtin.grid import FULL_MARKS, score_in
from livekt_core.models.builtin.groups import (
    GROUPS,
    OWN,
    OWN_TRIES,
    QUESTION,
    SKILL_HERE,
    Groups,
    Queries,
)
from livekt_core.models.builtin.memory import CIRCUMSTANCES, Memory, Place, learnt
from livekt_core.models.builtin.shortlist import Classmates, shortlist

LEARNT_SUMS = 8
SUMS = 2 + LEARNT_SUMS  # a group's number of answers and their marks come first
ANSWER_WIDTH, QUERY_WIDTH, SKILL_WIDTH, VALUE_WIDTH = 32, 96, 32, 16
HISTORY, HISTORY_HEADS = 24, 4


class Output(NamedTuple):
    log_odds: Tensor  # (Q,)
    history: Tensor  # (Q, H): rows of the log
    history_attention: Tensor  # (Q, heads, H)
    classmates: Classmates
    row_attention: Tensor  # (Q, C)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed_answer = _mlp(CIRCUMSTANCES + 2 + 2 * GROUPS, 64, ANSWER_WIDTH)
        self.to_tallies = nn.Linear(ANSWER_WIDTH, LEARNT_SUMS)
        self.embed_query = QueryEmbedding()
        self.along_history = HistoryAttention()
        self.across_classmates = RowAttention()
        self.feed_forward = _mlp(QUERY_WIDTH, 2 * QUERY_WIDTH, QUERY_WIDTH)
        self.to_log_odds = _mlp(QUERY_WIDTH, QUERY_WIDTH, 1)

    def read(self, memory: Memory, answers: CodedAnswers) -> None:
        """An answer's state knows its outcome, and how its groups stood just before it."""
        place, outcome = memory.file(answers)
        counts, marks = (
            torch.cat([by_id, _over_skills(by_skill, place), by_situation], dim=1)  # (N, GROUPS)
            for by_id, by_skill, by_situation in memory.plain_sums(place.entries)
        )
        cells = [place.circumstances, outcome, _size(counts), 2 * marks / (counts + 2)]
        states = self.embed_answer(torch.cat(cells, dim=1))
        memory.add(self.to_tallies(states).tanh(), states)

    def forward(self, memory: Memory, asked: Queries) -> Output:
        place = memory.locate(asked)
        sums = memory.learnt_sums(place.entries)
        state = self.embed_query(place, sums)  # (Q, D)

        history = place.history[:, :HISTORY]
        recalled, history_attention = self.along_history(state, memory, asked, history)
        state = state + recalled

        classmates = shortlist(memory, asked, place.history)
        rows = _rows_of(classmates, memory, asked, place, sums)
        heard, vote, row_attention = self.across_classmates(state, rows)
        state = state + heard

        # Starting from the neighbours' vote leaves only corrections to learn.
        log_odds = 1.5 * vote + self.to_log_odds(state + self.feed_forward(state))[:, 0]
        return Output(log_odds, history, history_attention, classmates, row_attention)


class QueryEmbedding(nn.Module):
    """A query's first state, from its groups' tallies.

    Classmates' answers to its question are taken out of the class's and the skills' tallies, and
    left for row attention to weigh.
    """

    def __init__(self) -> None:
        super().__init__()
        self.groups = _mlp(CIRCUMSTANCES + (GROUPS - 2) * SUMS, QUERY_WIDTH, QUERY_WIDTH)
        self.each_skill = nn.Linear(3 * SUMS, SKILL_WIDTH)
        self.all_skills = nn.Linear(2 * SKILL_WIDTH, QUERY_WIDTH)

    def forward(self, place: Place, sums: Groups) -> Tensor:
        _, own_tries, question, room = sums.by_id.unbind(1)  # (Q, E) each
        own_skill, skill, skill_here = sums.by_skill.unbind(2)  # (Q, K, E) each
        room = (room - question + own_tries)[:, None].expand_as(skill)
        skills = torch.stack([own_skill, skill - skill_here, room], dim=2)
        groups = torch.cat([sums.by_id[:, :2], _over_skills(skills, place), sums.by_situation], 1)
        state = self.groups(torch.cat([place.circumstances, _means(groups).flatten(1)], dim=1))

        # A question may be as hard as all its skills together, or as the hardest of them.
        shares = place.skill_shares[..., None]
        each = relu(self.each_skill(_means(skills).flatten(2))) * (shares > 0)
        pooled = torch.cat([(each * shares.sqrt()).sum(dim=1), each.amax(dim=1)], dim=1)
        return state + self.all_skills(pooled)


class HistoryAttention(nn.Module):
    """Along a row: which of the student's own answers bear on this query, and what they say."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(QUERY_WIDTH, ANSWER_WIDTH)
        self.relation = nn.Linear(12, ANSWER_WIDTH, bias=False)
        self.score = nn.Linear(ANSWER_WIDTH, HISTORY_HEADS)
        self.combine = _mlp(HISTORY_HEADS * ANSWER_WIDTH, QUERY_WIDTH, QUERY_WIDTH)

    def forward(
        self, state: Tensor, memory: Memory, asked: Queries, rows: Tensor
    ) -> tuple[Tensor, Tensor]:
        questions, mark = memory.question[rows], memory.mark[rows]  # (Q, H) each
        again = (questions == asked.question[:, None]).float()
        # With hindsight: how classmates have done by now on what the student answered earlier.
        tries, marks = memory.results_by_now(asked, questions)
        ease, known = (marks - mark) / (tries + 1) * (1 - again), _size(tries) * (1 - again)
        lag = (torch.arange(rows.shape[1], device=rows.device).log1p() / 2).expand_as(rows)
        bearing = torch.stack([again, *memory.overlap(asked, rows), ease], dim=1)
        others = torch.stack([mark, known, lag, (lag == 0).float()], dim=1)
        relation = torch.cat([bearing, bearing * mark[:, None], others], dim=1).mT  # (Q, H, 12)

        recalled = self.relation(relation).add_(memory.states[rows])
        recalled = recalled.add_(self.query(state)[:, None]).relu_()
        attention = _attend(self.score(recalled).mT, (rows > 0)[:, None])  # (Q, heads, H)
        return self.combine((attention @ recalled).flatten(1)), attention


class ClassmateRows(NamedTuple):
    """A record is three tallies: of all a student's answers, their tries here, and this skill."""

    records: Tensor  # (Q, C, 3, E)
    agreement: Tensor  # (Q, 4, C): with the student, on other questions
    gaps: Tensor  # (Q, 2, C): between their mean marks on those, overall and on the skill
    own_counts: Tensor  # (Q, 2): the student's tries here, and their other answers
    tried: Tensor  # (Q, C): whether they have tried the question
    answer: Tensor  # (Q, C): how that first went, from -1 to 1
    practice: Tensor  # (Q, C): their other answers on its skills
    can_be_heard: Tensor  # (Q, C): whether they have either
    crowd: Tensor  # (Q, E): everyone's tries, if more have tried it than a shortlist holds


def _rows_of(
    classmates: Classmates, memory: Memory, asked: Queries, place: Place, sums: Groups
) -> ClassmateRows:
    by_id = learnt(memory.by_id, classmates.by_id)  # (Q, C, 2, E)
    by_skill = learnt(memory.by_skill, classmates.by_skill)  # (Q, K, C, E)
    records = torch.cat([by_id, _over_skills(by_skill, place)[:, :, None]], dim=2)

    is_other = classmates.student != asked.student[:, None]
    tried = (classmates.first_try > 0) & is_other
    answer = (2 * score_in(classmates.first_try) - 1) * tried
    crowd = sums.by_id[:, QUESTION] - sums.by_id[:, OWN_TRIES]
    crowd = crowd * (crowd[:, :1] > (by_id[..., OWN_TRIES, 0] * tried).sum(dim=1, keepdim=True))

    own_id, own_skill = sums.by_id[:, None], sums.by_skill[:, :, None, OWN]
    counts, levels = _on_other_questions(by_id, by_skill, place)
    own_counts, own_levels = _on_other_questions(own_id, own_skill, place)
    gaps = (levels - own_levels).abs()
    # If the question ever had other skills, tries at it cannot be taken out of these ones' tallies.
    is_missing = sums.by_skill[..., SKILL_HERE, 0] < sums.by_id[:, QUESTION, :1]
    gaps[:, 1] *= ~(tried & (is_missing & (place.skill_shares > 0)).any(dim=1, keepdim=True))

    practice = counts[:, 1] * is_other
    own_counts = torch.cat([own_id[..., OWN_TRIES, 0].detach(), own_counts[:, 0].clamp(max=100)], 1)
    can_be_heard = tried | (practice > 0)
    return ClassmateRows(
        records,
        classmates.agreement,
        gaps,
        own_counts,
        tried,
        answer,
        practice,
        can_be_heard,
        crowd,
    )


def _on_other_questions(by_id: Tensor, by_skill: Tensor, place: Place) -> tuple[Tensor, Tensor]:
    """(Q, 2, C) each: the number of answers and their mean mark, overall and on the skill."""
    own, tries = (by_id.detach()[..., kind, :2] for kind in (OWN, OWN_TRIES))
    on_skill = _over_skills(by_skill.detach()[..., :2] - tries[:, None], place)
    counts, marks = torch.stack([own - tries, on_skill], dim=1).unbind(-1)
    counts = counts.clamp(min=0)
    return counts, 2 * marks / (counts + 2)


class RowAttention(nn.Module):
    """Across rows: how much to listen to each classmate, and what each of them says.

    Their answer to the question sets what they say, and never their weight.
    """

    def __init__(self) -> None:
        super().__init__()
        self.likeness = Likeness()
        self.query = nn.Linear(QUERY_WIDTH, VALUE_WIDTH)
        self.value = nn.Linear(3 * SUMS + 2, VALUE_WIDTH, bias=False)
        self.combine = nn.Linear(2 * (VALUE_WIDTH + 2) + SUMS + 2, QUERY_WIDTH)

    def forward(self, state: Tensor, rows: ClassmateRows) -> tuple[Tensor, Tensor, Tensor]:
        attention = _attend(self.likeness(rows), rows.can_be_heard)  # (Q, C)

        answer, tried = rows.answer[..., None], rows.tried
        cells = torch.cat([answer, tried[..., None], _means(rows.records).flatten(2)], dim=2)
        values = self.value(cells).add_(self.query(state)[:, None]).relu_()
        values = torch.cat([answer, torch.ones_like(answer), values], dim=2)

        # Here the query hears its classmates: those who tried the question, and those yet to.
        said = torch.stack([attention * tried, attention * ~tried], dim=1) @ values
        sizes = _size(torch.stack([tried, rows.can_be_heard], dim=1).sum(dim=2))
        heard = self.combine(torch.cat([said.flatten(1), _means(rows.crowd), sizes], dim=1))
        return heard, said[:, 0, 0], attention


class Likeness(nn.Module):
    """A score for each classmate, from plain counts of answers to other questions alone.

    The network decides how much each sign of likeness counts in this class, but not which way: the
    same result or the same mistake can only bring a classmate nearer.
    """

    SIGNS = 6

    def __init__(self) -> None:
        super().__init__()
        self.weigh = _mlp(self.SIGNS + 6, 64, self.SIGNS + 3)

    def forward(self, rows: ClassmateRows) -> Tensor:
        counts = rows.agreement.float() * rows.can_be_heard[:, None]  # (Q, 4, C)
        in_common, totals = counts[:, :1], counts.sum(dim=2, keepdim=True)
        usual = totals[:, 1:] / totals[:, :1].clamp(min=1)
        beyond_usual = (counts[:, 1:] - in_common * usual) * (4 / (in_common + 2))
        apart, same_mistakes, other_mistakes = beyond_usual.unbind(1)
        on_questions = [-apart / FULL_MARKS, same_mistakes, -other_mistakes, _size(in_common[:, 0])]
        # The gaps tell apart those who have no question in common.
        signs = torch.cat([torch.stack(on_questions, dim=1), -rows.gaps], dim=1)

        # A sign on which classmates differ widely is likelier to mean something.
        heard = rows.can_be_heard.sum(dim=1, keepdim=True)
        evenly = (rows.can_be_heard / heard.clamp(min=1))[:, None]
        signs = signs - (signs * evenly).sum(dim=2, keepdim=True)  # (Q, SIGNS, C)
        spreads = (0.02 + (signs.abs() * evenly).sum(dim=2)).log() + 1.5
        sizes = [heard, rows.tried.sum(dim=1, keepdim=True), totals[:, 0] / heard.clamp(min=1)]
        sizes.append(rows.own_counts)
        about = [spreads, 3 * _size(torch.cat(sizes, dim=1)) - 2, 4 * usual[:, 0] / FULL_MARKS - 1]
        weights, others = self.weigh(torch.cat(about, dim=1))[..., None].split(self.SIGNS, dim=1)
        likeness = (2 * softplus(weights - 1) * signs).sum(dim=1)

        # Those who tried the question start ahead of all who did not, however long their records.
        base, for_trying, for_practice = others.unbind(1)
        practice = (rows.practice * ~rows.tried).log1p()
        behind = softplus(for_practice) * (practice.amax(dim=1, keepdim=True) - practice)
        return likeness + base - 3 + torch.where(rows.tried, 1 + softplus(for_trying + 2), -behind)


def _means(sums: Tensor) -> Tensor:
    """(..., E): a group's size, then its means, which two imagined answers draw towards zero."""
    count = sums[..., :1]
    means = sums * (2 / (count + 2))
    means[..., :1] = _size(count)
    return means


def _size(count: Tensor) -> Tensor:
    """Larger counts than this are rare in pretraining, and have nothing more to tell."""
    return count.clamp(0, 3000).log1p() / 3


def _over_skills(sums: Tensor, place: Place) -> Tensor:
    """(Q, K, ...) -> (Q, ...): the mean over an answer's skills."""
    if sums.shape[1] == 1:
        return sums[:, 0]
    return (sums * place.skill_shares.view(sums.shape[:2] + (1,) * (sums.ndim - 2))).sum(dim=1)


def _attend(scores: Tensor, present: Tensor) -> Tensor:
    """Softmax over the rows that exist and one empty slot, which lets the network abstain."""
    scores = scores.masked_fill(~present, -torch.inf)
    return pad(scores, (0, 1)).softmax(dim=-1)[..., :-1]


def _mlp(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.SiLU(), nn.Linear(hidden, outputs))
