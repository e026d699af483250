import unicodedata

_MAX_BYTES = 96


def slugify(name: str) -> str:
    """Lower-case words of any script, joined by hyphens: safe in a path, a URL and a tag. May be empty."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name[:500]).lower())
    spaced = "".join(
        character if unicodedata.category(character)[0] in "LNM" else " " for character in folded
    )
    words = [word for word in spaced.split() if any(map(str.isalnum, word))]
    return "-".join(words).encode()[:_MAX_BYTES].decode(errors="ignore").rstrip("-")
