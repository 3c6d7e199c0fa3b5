"""Options of the form NAME=VALUE."""

import re

from l2bench.errors import InputError


def parse_assignments(
    texts: list[str] | None, option: str, *, lists: bool = False
) -> dict[str, str]:
    """Several may share an option, with commas between them. A value may be a list, if allowed."""
    parsed: dict[str, str] = {}
    for text in texts or []:
        for part in re.split(r"(?<!^),(?=.[^,=]*=)", text):
            match = re.fullmatch(r"(.[^=]*)=(.*)", part)
            if not match or ("," in match[2] and not lists):
                raise InputError(f"Cannot read {option} {text}. Write it as NAME=VALUE.")
            name, value = match[1].strip(), match[2].strip()
            if name in parsed and not lists and parsed[name] != value:
                raise InputError(f"{option} gives {name!r} two values. Keep one.")
            parsed[name] = f"{parsed[name]},{value}" if lists and name in parsed else value
    return parsed
