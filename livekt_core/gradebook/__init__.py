"""From records to a class: who is who, which quiz this is, and what is new.

`Adder` makes the judgements about a file, with their evidence, and leaves open what only
the teacher can know. `Gradebook` keeps what was decided, and never judges.
"""
