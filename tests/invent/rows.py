"""Shorthand for the usual rows of a catalogue of changes."""

from change import Change, Place

FLAG = "flag param_file"
MODE = "configuration flag"
GRAPH = "dependency source new_target"


def typed(name: str, *values: str, trace: str, words: str, symptom: str = "",
          kinds: str = FLAG, makes: str = "", weight: float = 1,
          majors: tuple[int, ...] = ()) -> Change:
    return Change(name, Place.TYPED, ("", *values), trace, kinds, words, symptom,
                  makes=makes, weight=weight, majors=majors)


def rc_flag(name: str, *values: str, flag: str) -> Change:
    return Change(name, Place.RC, ("", *values), f"^arg .*{flag}.*", FLAG, flag)


def variable(name: str, place: Place, *values: str, called: str, kinds: str = "env") -> Change:
    return Change(name, place, values, f"^env {called}=.*", kinds, rf"\b{called}\b")


def edit(name: str, path: str, *values: str, readers: str = "") -> Change:
    return Change(name, Place.FILE, values, f"^input {path} .*", "source", path, readers=readers)


def refetch(name: str, place: Place, *values: str, file: str, words: str, symptom: str,
            majors: tuple[int, ...] = ()) -> Change:
    return Change(name, place, values, f"^input external/.*/{file} .*", "repository", words,
                  symptom, majors=majors)


def free(name: str, place: Place, *values: str, words: str = "") -> Change:
    return Change(name, place, values, words=words, weight=0.5)
