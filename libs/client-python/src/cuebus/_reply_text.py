from cuebus import v1

_ROOT_AGENT = "root"
_BETWEEN = "\n\n"


class ReplyText:
    """Turns what a watcher sees into the root agent's words, as they are written.

    Pieces can be missed and events cannot, so each message's event supplies whatever of it has not been shown.
    """

    def __init__(self) -> None:
        # Of the reply under way, which may take several model calls.
        self._shown = ""
        # Of the model call under way.
        self._pieces = self._chars = 0
        self._last = ""
        self._has_begun = False

    @staticmethod
    def has_message(event: v1.Event) -> bool:
        """If so, its whole text must be given to `close`."""
        return event.agent.id == _ROOT_AGENT and event.message_added.message.role == v1.Role.ROLE_AGENT

    def note(self, event: v1.Event) -> None:
        if event.agent.id == _ROOT_AGENT and event.HasField("model_call_started"):
            self._pieces = self._chars = 0

    def add(self, delta: v1.Delta) -> str:
        if delta.agent_id != _ROOT_AGENT or delta.number != self._pieces + 1:
            return ""
        self._pieces += 1
        # A call that is made again shows nothing while it repeats what the broken one wrote.
        at, piece = self._chars, delta.text
        self._chars += len(piece)
        repeated = self._shown[at : self._chars]
        if piece.startswith(repeated):
            return self._show(piece[len(repeated) :])
        afresh, self._shown = self._shown[:at] + piece, ""
        return self._show(afresh)

    def close(self, whole: str) -> str:
        # What has been shown cannot be taken back, so a message that differs from its pieces is given afresh.
        is_shown = self._shown.strip() == whole.strip()
        if not whole.startswith(self._shown):
            self._shown = ""
        rest = "" if is_shown else self._show(whole[len(self._shown) :])
        self._shown, self._last = "", whole
        return rest

    def end(self, answer: str) -> str:
        """An answer that was submitted, or that came from another program, was in no message."""
        self._shown = ""
        return "" if answer == self._last else self._show(answer)

    def _show(self, text: str) -> str:
        if not text:
            return ""
        gap = _BETWEEN if self._has_begun and not self._shown else ""
        self._has_begun = True
        self._shown += text
        return gap + text
