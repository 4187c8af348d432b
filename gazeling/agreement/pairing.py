"""Finds the same recording on each side, by its name."""

from collections import defaultdict
from collections.abc import Sequence

from gazeling.agreement.sides import Entry, NameSets, Side
from gazeling.errors import InputError
from gazeling.inputs.file import listed

Group = dict[int, Entry]  # by the number of the side


def paired(sides: Sequence[Side], warnings: list[str]) -> list[Group]:
    if all(len(side.entries) == 1 for side in sides):
        return [{number: side.entries[0] for number, side in enumerate(sides)}]
    groups: list[Group] = []
    for number, side in enumerate(sides):
        known = [
            [set().union(*sets) for sets in zip(*(e.names for e in g.values()), strict=True)] for g in groups
        ]
        places = _matches([entry.names for entry in side.entries], known)
        for place, entry in enumerate(side.entries):
            if place in places:
                groups[places[place]][number] = entry
            else:
                groups.append({number: entry})
    if all(len(group) == 1 for group in groups):
        has = "; ".join(
            f"{side.name} has {listed([entry.title for entry in side.entries], 3)}" for side in sides
        )
        raise InputError(f"no recording has the same name on two sides: {has}")
    for number, side in enumerate(sides):
        if alone := [group[number].title for group in groups if list(group) == [number]]:
            warnings.append(f"only {side.short_name} has {listed(alone, 6)}, which could not be compared")
    return [group for group in groups if len(group) > 1]


def _matches(ours: Sequence[NameSets], theirs: Sequence[NameSets]) -> dict[int, int]:
    """A name pairs two recordings only if no other on either side goes by it."""
    found: dict[int, int] = {}
    taken: set[int] = set()
    for level in range(len(ours[0])):
        bearers: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, recordings in enumerate((ours, theirs)):
            for place, names in enumerate(recordings):
                for name in names[level]:
                    bearers[name][side].append(place)
        for _, (here, there) in sorted(bearers.items()):
            if len(here) == len(there) == 1 and here[0] not in found and there[0] not in taken:
                found[here[0]] = there[0]
                taken.add(there[0])
    return found
