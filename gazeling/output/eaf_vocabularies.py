"""Gives a tier its linguistic type and controlled vocabulary."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import count

from gazeling.inputs.xml import Element
from gazeling.output.eaf import LANGUAGES_SINCE, Eaf
from gazeling.output.tiers import Vocabulary
from gazeling.output.xml import child, element

LANGUAGE = "und"  # undetermined; a vocabulary must name one


@dataclass(frozen=True)
class TierType:
    name: str
    vocabulary: str | None
    entry_ids: dict[str, str | None]  # of each value; older files have none


def existing_type(eaf: Eaf, name: str, vocabulary: Vocabulary) -> TierType | None:
    """The file's type of that name, if a tier of it can stand alone and hold all these values."""
    kind = eaf.named("LINGUISTIC_TYPE", "LINGUISTIC_TYPE_ID").get(name)
    if kind is None or kind.get("CONSTRAINTS") or kind.get("TIME_ALIGNABLE") == "false":
        return None
    if (theirs := kind.get("CONTROLLED_VOCABULARY_REF")) is None:
        return TierType(name, None, dict.fromkeys(vocabulary.entries))
    entries = eaf.named("CONTROLLED_VOCABULARY", "CV_ID").get(theirs, element("none"))
    ids = {entry.text or "": entry.get("CVE_ID") for entry in entries.iterchildren("CV_ENTRY")}
    ids |= {
        entry.findtext("CVE_VALUE", ""): entry.get("CVE_ID") for entry in entries.iterchildren("CV_ENTRY_ML")
    }
    return TierType(name, theirs, ids) if vocabulary.entries.keys() <= ids.keys() else None


def type_for(eaf: Eaf, vocabulary: Vocabulary) -> TierType:
    """One that an earlier camera's tiers brought, or else a new one."""
    if (found := existing_type(eaf, vocabulary.name, vocabulary)) and found.vocabulary:
        return found
    taken = {
        *eaf.named("LINGUISTIC_TYPE", "LINGUISTIC_TYPE_ID"),
        *eaf.named("CONTROLLED_VOCABULARY", "CV_ID"),
    }
    name = _free(vocabulary.name, taken)
    eaf.add(
        element(
            "LINGUISTIC_TYPE",
            LINGUISTIC_TYPE_ID=name,
            TIME_ALIGNABLE="true",
            GRAPHIC_REFERENCES="false",
            CONTROLLED_VOCABULARY_REF=name,
        )
    )
    # ELAN picks its parser by the version, and would see no entries in the other form.
    made = eaf.add(
        _multilingual(eaf, name, vocabulary) if eaf.version >= LANGUAGES_SINCE else _plain(name, vocabulary)
    )
    ids = [entry.get("CVE_ID") for entry in made.iterchildren("CV_ENTRY", "CV_ENTRY_ML")]
    return TierType(name, name, dict(zip(vocabulary.entries, ids, strict=True)))


def _plain(name: str, vocabulary: Vocabulary) -> Element:
    made = element("CONTROLLED_VOCABULARY", CV_ID=name, DESCRIPTION=vocabulary.description)
    for value, meaning in vocabulary.entries.items():
        child(made, "CV_ENTRY", value, DESCRIPTION=meaning)
    return made


def _multilingual(eaf: Eaf, name: str, vocabulary: Vocabulary) -> Element:
    language = _free(LANGUAGE, eaf.named("LOCALE", "LANGUAGE_CODE"))  # the two kinds share their IDs
    if language not in eaf.named("LANGUAGE", "LANG_ID"):
        eaf.add(element("LANGUAGE", LANG_ID=language, LANG_LABEL="undetermined (und)"))
    made = element("CONTROLLED_VOCABULARY", CV_ID=name)
    child(made, "DESCRIPTION", vocabulary.description, LANG_REF=language)
    for value, meaning in vocabulary.entries.items():
        entry = child(made, "CV_ENTRY_ML", CVE_ID=f"{name}-{value}")
        child(entry, "CVE_VALUE", value, LANG_REF=language, DESCRIPTION=meaning)
    return made


def _free(name: str, taken: Container[str]) -> str:
    return next(free for number in count(1) if (free := name + f"-{number}" * (number > 1)) not in taken)
