"""What a column or a row of a file can be."""

from enum import StrEnum


class Role(StrEnum):
    """What a column holds. Several may have one role, as the two halves of a name do."""

    NAME = "name"
    EMAIL = "email"
    ID = "id"
    SEAT = "seat"  # a place in the register, which only tells namesakes apart
    SECTION = "section"
    GROUP = "group"
    TIME = "time"
    CLOCK = "clock"  # the time of day, beside a date
    ORDER = "order"
    ATTEMPT = "attempt"
    QUIZ = "quiz"
    QUESTION = "question"
    PART = "part"
    SKILL = "skill"
    MARK = "mark"  # of several, the first that is filled in counts
    OUTCOME = "correct"
    RESPONSE = "response"
    KEY = "key"
    MAXIMUM = "out_of"
    WORDING = "wording"
    STATUS = "status"  # shows where a zero is no answer
    TICK = "tick"  # whether the option on this row was chosen
    IDENTITY = "question_id"  # these two are in LiveKT's own export
    PASS_MARK = "pass_mark"
    UNUSED = "unused"


ANSWERING = (Role.MARK, Role.OUTCOME, Role.RESPONSE)
OF_A_QUESTION = (*ANSWERING, Role.KEY, Role.MAXIMUM, Role.WORDING, Role.STATUS, Role.TICK)


class Row(StrEnum):
    PUPIL = "pupil"
    HEADINGS = "headings"
    SKILLS = "skills"
    MAXIMA = "maxima"
    KEY = "key"
    SUMMARY = "summary"
    NOTE = "note"
    STAFF = "staff"
    REPEAT = "repeat"


NOTED_ROWS = (Row.SKILLS, Row.MAXIMA, Row.KEY)  # they say something about each question
ROW_TITLES = {
    Row.PUPIL: "A pupil",
    Row.HEADINGS: "The headings",
    Row.SKILLS: "The skills",
    Row.MAXIMA: "The full marks",
    Row.KEY: "The answer key",
    Row.SUMMARY: "A total or average",
    Row.NOTE: "A title or note",
    Row.STAFF: "Staff or a test account",
    Row.REPEAT: "The headings again",
}
