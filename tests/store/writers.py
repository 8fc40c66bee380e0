"""What the durability tests run in other processes, and how they kill them."""

import multiprocessing
import random
import time
from pathlib import Path

from livekt_core.gradebook.placing import Corrections, Placement
from livekt_core.store import Store


def add_quizzes(folder, class_id, files, prefix, started):
    """One import, with each of `files` as a new quiz."""
    corrections = [Corrections(Placement(title=f"{prefix} {n}")) for n in range(len(files))]
    started.send(True)
    Store(folder).add(class_id, files, corrections)


def open_store(folder, started):
    started.send(True)
    Store(folder).classes()


def start(writer, *arguments):
    # A fork server imports pandas once for all the processes, where the system has one.
    can_fork = "forkserver" in multiprocessing.get_all_start_methods()
    context = multiprocessing.get_context("forkserver" if can_fork else "spawn")
    context.set_forkserver_preload(["livekt_core.store", "pytest"])
    started, signal = context.Pipe(duplex=False)
    process = context.Process(target=writer, args=(*arguments, signal))
    process.start()
    assert started.poll(60)
    return process


def kills(store, start_writer, times):
    """Yield once after a whole write, and then after each that was killed on its way."""
    journal, before = Path(f"{store.path}-journal"), store.path.read_bytes()
    process, began = start_writer(), time.perf_counter()
    process.join()
    duration = time.perf_counter() - began
    yield
    dice, cut_while_writing = random.Random(0), 0
    for kill in range(times):
        journal.unlink(missing_ok=True)
        store.path.write_bytes(before)
        process = start_writer()
        if kill % 2:
            time.sleep(dice.uniform(0, duration))
        else:
            # The write is the risky part and the shortest, so half of the kills aim at it.
            while process.is_alive() and not journal.exists():
                time.sleep(0.0001)
            time.sleep(dice.choice([0, dice.uniform(0, 0.003)]))
        process.kill()
        process.join()
        cut_while_writing += journal.exists()
        yield
    assert cut_while_writing > 0
