"""The Plotly charts. Every label that came from a user passes through `text.plotly`."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from livekt_core.evaluation.metrics import CalibrationBin
from livekt_core.insights import wording
from livekt_core.ui.drawing import text

# Blue against orange stays apart under every common kind of colour blindness.
BLUE, ORANGE, GREY, PALE = "#1b66a6", "#c4540c", "#7b8794", "#e4e8ec"
_LOW_TO_HIGH = [[0, "#e8873a"], [0.5, "#f7f5f0"], [1, "#5b9fd6"]]
_CHANCE_AXIS = {"range": [-0.03, 1.03], "tickformat": ".0%", "gridcolor": PALE, "zeroline": False}
_LONGEST_TICK = 24
_MOST_TICKS = 45


def show(figure: go.Figure, alt: str) -> None:
    figure.update_layout(
        margin={"l": 0, "r": 8, "t": 8, "b": 0},
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "title": None},
        dragmode=False,
    )
    st.plotly_chart(figure, alt=alt, config={"displayModeBar": False})


def timeline(answers: pd.DataFrame) -> go.Figure:
    """One student's answers in order, each at the `chance` that it was given beforehand."""
    answers = answers.assign(number=np.arange(1, len(answers) + 1))
    days = wording.days(answers["time"])
    hover = answers["question"].map(text.plotly) + "<br>" + days
    figure = go.Figure(layout={"height": 260, "yaxis": _CHANCE_AXIS, "template": "none"})
    figure.add_scatter(
        x=answers["number"],
        y=answers["chance"],
        mode="lines",
        line={"color": "#c9d0d7", "width": 1},
        hoverinfo="skip",
        showlegend=False,
    )
    for outcome, name, colour, symbol in [(1, "Right", BLUE, "circle"), (0, "Wrong", ORANGE, "x")]:
        rows = answers["correct"] == outcome
        figure.add_scatter(
            x=answers.loc[rows, "number"],
            y=answers.loc[rows, "chance"],
            text=hover[rows],
            name=name,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 9},
            hovertemplate=f"%{{text}}<br>{name}; given %{{y:.0%}} beforehand<extra></extra>",
        )
    new_days = days[days != ""].drop_duplicates()
    if len(new_days) > 1:
        ticks = new_days.iloc[:: len(new_days) // 7 + 1]
        figure.update_xaxes(tickvals=answers.loc[ticks.index, "number"], ticktext=ticks)
    else:
        figure.update_xaxes(title="Answer number", dtick=max(1, len(answers) // 15))
    return figure.update_xaxes(showgrid=False, zeroline=False, automargin=True).update_yaxes(
        title="Chance beforehand", automargin=True
    )


def skill_map(chances: pd.DataFrame, names: pd.Series) -> go.Figure:
    """A row for each of `names`, in order, from `skill_chances`. Untried skills stay blank."""
    tried = chances.assign(chance=chances["chance"].clip(0.01, 0.99).where(chances["tries"] > 0))
    cells = tried.pivot(index="student", columns="skill").reindex(names.index)
    skills = chances["skill"].unique()
    figure = _heat_map(
        cells["chance"][skills],
        rows=names.tolist(),
        columns=skills.tolist(),
        customdata=np.dstack([cells["right"][skills], cells["tries"][skills]]),
        colorscale=_LOW_TO_HIGH,
        zmin=0,
        zmax=1,
        showscale=False,
        texttemplate="%{z:.0%}",
        textfont={"color": "#1f2933", "size": 12},
        hovertemplate="%{y}<br>%{x}<br>Chance on a new question: %{z:.0%}"
        "<br>Right on %{customdata[0]} of %{customdata[1]} so far<extra></extra>",
    )
    return figure.update_layout(height=(60 if len(skills) < 8 else 150) + 23 * len(names))


def calibration(bins: Mapping[str, Sequence[CalibrationBin]]) -> go.Figure:
    """What happened against what was predicted, with a line for each model."""
    figure = go.Figure(layout={"height": 350, "template": "none"})
    figure.add_scatter(
        x=[0, 1],
        y=[0, 1],
        mode="lines",
        name="Perfect",
        line={"color": GREY, "dash": "dot", "width": 1},
    )
    for (title, groups), (colour, symbol) in zip(
        bins.items(), cycle([(BLUE, "circle"), (ORANGE, "diamond")])
    ):
        figure.add_scatter(
            x=[group.predicted for group in groups],
            y=[group.observed for group in groups],
            customdata=[group.answers for group in groups],
            name=title,
            mode="lines+markers",
            marker={"color": colour, "symbol": symbol, "size": 8},
            hovertemplate="%{customdata} answers given about %{x:.0%}:<br>%{y:.0%} were right",
        )
    figure.update_xaxes(_CHANCE_AXIS, title="Chance given beforehand", automargin=True)
    return figure.update_yaxes(_CHANCE_AXIS, title="Share that was right", automargin=True)


def _heat_map(
    cells: pd.DataFrame, rows: list[str], columns: list[str], gap: int = 2, **style: object
) -> go.Figure:
    x, y = list(map(text.plotly, columns)), list(map(text.plotly, rows))
    trace = go.Heatmap(z=cells.to_numpy(), x=x, y=y, xgap=gap, ygap=gap, hoverongaps=False, **style)
    axis = {"type": "category", "showgrid": False, "automargin": True, "ticks": ""}
    figure = go.Figure(trace, layout={"template": "none"})
    figure.update_xaxes(axis, side="top", tickvals=x, ticktext=list(map(_tick, columns)))
    figure.update_yaxes(axis, autorange="reversed", tickvals=y, ticktext=list(map(_tick, rows)))
    return figure


def _tick(label: str) -> str:
    return text.plotly(label if len(label) <= _LONGEST_TICK else label[: _LONGEST_TICK - 1] + "…")
