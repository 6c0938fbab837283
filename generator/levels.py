"""How a parameter's value is written, in the names of items and of subgroups alike."""


def level_text(value: object) -> str:
    if isinstance(value, list):
        return "/".join(map(level_text, value)) or "none"
    if isinstance(value, bool):
        return str(value).lower()  # as in study files and tables
    return str(value).removesuffix(".0")
