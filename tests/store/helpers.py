import sqlite3
from contextlib import closing


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def everything(store):
    names = {saved.id: saved.name for saved in store.classes()}
    return {
        saved.name: (
            saved.pass_mark,
            (log := store.load(saved.id)).answers.to_csv(),
            log.roster.to_csv(),
            store.merged_students(saved.id),
            store.flag_verdicts(saved.id),
            [(past.added_at, past.files) for past in store.imports(saved.id)],
            [names[other] for other in store.context_classes(saved.id)],
        )
        for saved in store.classes()
    }
