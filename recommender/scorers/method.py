"""A scorer under the name by which users choose it."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.scorers.base import Scorer

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Method:
    name: str
    summary: str
    scorer: Scorer
    """An unfitted scorer that holds the default settings."""
    runs_in: Literal["Cypher", "Python", "Cypher and Python"]
    needs: tuple[str, ...] = ()
    """Entries of `Community.has`. "albums or artists" asks for either."""
    kinds: tuple[str, ...] = ("track", "album", "artist")

    @property
    def settings(self) -> dict[str, Any]:
        """The defaults. A field whose name starts with `_` tells variants apart and is fixed."""
        fields = dataclasses.fields(self.scorer)  # type: ignore[arg-type]
        return {f.name: getattr(self.scorer, f.name) for f in fields if not f.name.startswith("_")}

    def build(self, settings: Mapping[str, object] | None = None) -> Scorer:
        """A new scorer with these settings changed. Values may be text."""
        return dataclasses.replace(self.scorer, **self.chosen(settings))  # type: ignore[type-var]

    def chosen(self, settings: Mapping[str, object] | None) -> dict[str, Any]:
        """These settings, each as the type that it needs."""
        return {name: self._converted(name, value) for name, value in (settings or {}).items()}

    def lacks(self, community: Community, kind: str) -> str | None:
        """Why this method cannot score this kind in this data, if it cannot."""
        missing = [
            need
            for need in self.needs
            if not any(option in community.has for option in need.split(" or "))
        ]
        if missing:
            return f"the data links no {' and no '.join(missing)}"
        if kind not in self.kinds:
            return f"it scores {' and '.join(f'{each}s' for each in self.kinds)}, not {kind}s"
        return None

    def require(self, community: Community, kind: str) -> None:
        if reason := self.lacks(community, kind):
            raise TunegraphError(
                f"The method {self.name} cannot run here: {reason}. "
                "`tunegraph methods` lists those that can."
            )

    def _converted(self, name: str, value: object) -> Any:
        defaults = self.settings
        if name not in defaults:
            known = f"It has {', '.join(defaults)}." if defaults else "It has none."
            raise TunegraphError(f"The method {self.name} has no setting {name!r}. {known}")
        # A default of None stands for a number that is chosen from the data.
        wanted = float if defaults[name] is None else type(defaults[name])
        try:
            if value is None and defaults[name] is None:
                return None
            converted = _TRUTHS[str(value).lower()] if wanted is bool else wanted(str(value))
            if wanted in (int, float) and not 0 <= converted < float("inf"):
                raise ValueError(value)
        except (KeyError, ValueError):
            form = {bool: "true or false", int: "a whole number from 0"}.get(wanted, "0 or more")
            raise TunegraphError(f"The setting {name} must be {form}, not {value!r}.") from None
        return converted
