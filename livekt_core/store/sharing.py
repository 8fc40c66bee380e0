"""What saved classes have in common: quizzes that several sat, and the tags on their questions."""

from collections.abc import Container, Iterable, Mapping
from sqlite3 import Connection

from livekt_core.gradebook import parallel
from livekt_core.gradebook.parallel import Twin
from livekt_core.store import shelf
from livekt_core.store.contents import Contents


class Siblings:
    """The other classes, as `own` sees them."""

    def __init__(self, own: Contents, database: Connection | None = None) -> None:
        """`database` is where they are, if `own` is not yet there too."""
        sound = shelf.survey(database or own.database, "catalogue", "context").sound
        self._own, self._others = own, [one for one in sound if one.id != own.id]

    def twins(self, quizzes: Iterable[int], among: Container[int] | None = None) -> list[Twin]:
        own = self._own
        others = (
            parallel.Class(it.name, it.catalogue, it.id in own.context or own.id in it.context)
            for it in self._others
            if among is None or it.id in among
        )
        return parallel.twins(parallel.Class(own.name, own.catalogue), quizzes, others)

    def share(self, twin: Twin) -> None:
        """Classes that already share the quiz with this one go along with it."""
        catalogue = self._own.catalogue
        roots = {catalogue.root(identity): root for identity, root in twin.questions.items()}
        for one in (self._own, *self._others):
            for old, new in roots.items():
                one.catalogue.join(old, new)

    def share_sure(self, with_classes: Container[int]) -> None:
        for quiz in list(self._own.catalogue.titles):
            if twin := next((one for one in self.twins([quiz], with_classes) if one.is_sure), None):
                self.share(twin)

    def sharers(self) -> dict[str, list[str]]:
        catalogue = self._own.catalogue
        theirs = {
            it.name: set(map(it.catalogue.root, it.catalogue.questions)) for it in self._others
        }
        return {
            catalogue.titles[home]: names
            for home, identities in catalogue.by_home().items()
            if home in catalogue.titles
            and (roots := set(map(catalogue.root, identities)))
            and (names := [name for name, its in theirs.items() if its & roots])
        }

    def tag(self, tags: Mapping[str, str]) -> None:
        for one in (self._own, *self._others):
            one.catalogue.tag(tags)

    def save(self) -> None:
        """A shared question that has no tag in one class takes that of another."""
        everyone = [*self._others, self._own]
        tags = {root: tag for one in everyone for root, tag in one.catalogue.tags().items()}
        for one in everyone:
            one.catalogue.tag(tags | one.catalogue.tags())
        for other in self._others:
            saved = Contents(other.database, other.id).catalogue
            if other.catalogue != saved:
                if other.catalogue.leaders() != saved.leaders():  # it had both of two now shared
                    other.recount()
                other.save()
