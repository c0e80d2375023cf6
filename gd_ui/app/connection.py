"""The server's end of its exchange with the player. The browser's end is `player/web/edits.js`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from secrets import token_hex

from gd_ui.settings.values import Link


@dataclass
class Connection:
    session: str = field(default_factory=lambda: token_hex(4))  # by which the player notices a new server
    ack: int = 0  # the number of the last edit that was applied
    draft: bool = False  # the hand is still dragging, so it wants the run alone, and quickly
    showing: int = 0  # counts the experiments loaded, each of which plays once
    parts: set[str] = field(default_factory=set)  # those of the scene that the browser holds
    wanted: set[str] = field(default_factory=set)  # the sliders whose costly sweeps it has just asked for

    def receive(self, message: Mapping[str, object]) -> Link:
        """The changes that a message asks for: none, if it comes late or for the second time."""
        if message.get("resend"):
            self.parts = set()
        match message:
            case {"serial": int(serial), "changes": dict(changes)} if serial > self.ack:
                self.ack, self.draft = serial, bool(message.get("draft"))
                self.wanted = set(map(str, wanted)) if isinstance(wanted := message.get("wanted"), list) else set()
                return {str(name): str(text) for name, text in changes.items()}
        return {}

    @property
    def status(self) -> dict[str, object]:
        """What goes out with each scene."""
        return {"session": self.session, "ack": self.ack, "showing": self.showing}
