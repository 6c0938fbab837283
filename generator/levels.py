"""How a parameter's value is written, in the names of items and of subgroups alike."""


def level_text(value: object) -> str:
    if isinstance(value, list):
        return "/".join(map(level_text, value)) or "none"
    return str(value).removesuffix(".0")
