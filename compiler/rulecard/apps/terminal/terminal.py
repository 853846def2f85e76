"""The loop of prompt and reply, at a terminal or on a pipe."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Protocol

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output import create_output
from prompt_toolkit.styles import Style

from rulecard.apps.terminal import look
from rulecard.game.companion.companion import Companion
from rulecard.game.store.database import StoreError
from rulecard.game.telling import Line
from rulecard.language.decoding import decode
from rulecard.language.diagnostics import plain
from rulecard.model.diagnostics import Mistake

MOST_COLUMNS = 110
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it


class Console(Protocol):
    """Where a player types and reads: a terminal, or a pipe."""

    def ask(self, screen: look.Screen) -> str:
        """The next line that the player types. Raises `EOFError` or `KeyboardInterrupt` when the player leaves."""

    def show(self, lines: Iterable[Line]) -> None: ...

    def clear(self) -> None: ...


def play(companion: Companion, opening: Iterable[Line]) -> None:
    """Play until the player leaves. Every step is saved as it is taken, so there is nothing to do then."""
    at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    companion.manner = "keyboard" if at_terminal else "script"
    console: Console = Terminal(companion) if at_terminal else Piped()
    console.show([*opening, *companion.begin()])
    try:
        while not companion.finished:
            text, player = console.ask(companion.screen()), companion.player
            try:
                console.show(companion.enter(text))
            except StoreError as error:
                if not at_terminal or error.code not in ("locked", "full"):
                    raise
                console.show([Line("error", str(error))])
            if companion.handover and companion.player != player:
                # He may still have a secret of his own to read.
                if text := console.ask(companion.screen() | {"leaving": True}).strip():
                    console.show(companion.enter(text))
                console.clear()
    except (EOFError, KeyboardInterrupt):
        if not at_terminal:  # the end of a script leaves no step waiting on the companion's own question
            console.show(companion.enter("/quit"))
    if companion.secretive:
        console.clear()


class Piped:
    """Reads commands from a file or a pipe, and writes what a player would have seen scroll by."""

    width = 100

    def ask(self, screen: look.Screen) -> str:
        if screen.get("leaving"):
            return ""
        if not (line := sys.stdin.buffer.readline()):
            raise EOFError
        try:
            text = decode(line, "input").strip()
        except Mistake:
            text = "\ufffd"  # which the companion refuses, as it does any unknown word
        self._write(
            [*look.question_shown(screen, self.width), ("", plain(look.prompt_shown(screen) + text).rstrip() + "\n")]
        )
        return text

    def show(self, lines: Iterable[Line]) -> None:
        self._write(look.lines_shown(lines, self.width))

    def clear(self) -> None:
        pass

    def _write(self, fragments: look.Fragments) -> None:
        print("".join(text for _, text in fragments), end="", flush=True)


class Terminal:
    """The console of a real terminal, with a panel, history and completion."""

    def __init__(self, companion: Companion) -> None:
        self.companion, self.output, self.style = companion, create_output(), Style.from_dict(look.STYLES)
        # Each player has a history of his own: it holds where he put his secrets.
        self.sessions: defaultdict[str, PromptSession[str]] = defaultdict(self._session)

    def _session(self) -> PromptSession[str]:
        keys = KeyBindings()

        @keys.add("c-c")
        def clear_or_leave(event: KeyPressEvent) -> None:
            if event.current_buffer.text:
                event.current_buffer.reset()
            else:
                event.app.exit(exception=KeyboardInterrupt)

        return PromptSession(
            history=InMemoryHistory(),
            completer=_Completer(self.companion),
            complete_while_typing=False,
            reserve_space_for_menu=6,
            enable_history_search=True,
            key_bindings=keys,
            style=self.style,
            output=self.output,
            erase_when_done=True,
        )

    @property
    def width(self) -> int:
        return max(min((self.output.get_size().columns or 80) - 1, MOST_COLUMNS), 30)

    def ask(self, screen: look.Screen) -> str:
        """The panel is part of the prompt, and is erased with it; only the question and the answer scroll up."""
        prompt, screen = look.prompt_shown(screen), screen | {"offers": self.companion.offers()}

        def message() -> FormattedText:
            question = look.question_shown(screen, self.width)
            room = self.output.get_size().rows - sum(text.count("\n") for _, text in question) - 8
            return FormattedText([*look.panel_shown(screen, self.width, room), *question, ("", prompt)])

        text = self.sessions["" if screen["handover"] else screen["player"]].prompt(message)
        self._write([*look.question_shown(screen, self.width), ("", plain(prompt + text) + "\n")])
        return text

    def show(self, lines: Iterable[Line]) -> None:
        self._write(look.lines_shown(lines, self.width))

    def clear(self) -> None:
        self.output.erase_screen()
        self.output.write_raw(_CLEAR)
        self.output.flush()

    def _write(self, fragments: look.Fragments) -> None:
        print_formatted_text(FormattedText(fragments), end="", style=self.style, output=self.output)


class _Completer(Completer):
    """The companion's completions, for prompt-toolkit."""

    def __init__(self, companion: Companion) -> None:
        self.companion = companion

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = document.get_word_before_cursor(WORD=True)
        try:
            found = self.companion.completions(document.text_before_cursor)
        except StoreError:  # the next step will say what is wrong
            return
        for word, note in found.items():
            yield Completion(plain(word), -len(typed), display_meta=plain(note) if note != word else None)
