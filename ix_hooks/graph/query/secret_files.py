"""The files whose source no answer shows, since masking finds only what looks like a credential."""


def keeps_secrets(path: str) -> bool:
    """Recognise one that a language reads, such as `.envrc`. What git ignores is not in the graph at all."""
    name = path.rpartition("/")[2].lower()
    if name.startswith(".env") or name.endswith((".env", ".tfvars")):
        return True
    return name.startswith(".") and name.split(".")[1].removesuffix("s") in ("secret", "credential")
