def encodable(text: str) -> str:
    """Protobuf refuses a lone surrogate, such as a file's name may hold."""
    return text.encode(errors="replace").decode()
