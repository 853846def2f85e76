"""The language server, over real standard input and output. In these texts, | marks the cursor."""

import asyncio
import sys

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

pytestmark = pytest.mark.asyncio(loop_scope="module")

GAME = """\
pack game "Game"
period day starts at dawn
scale sea: calm < wild
fact swell: sea says "the swell"
moment dawn
  light: number, usually 1
moment raid says "raiders come"
  count: number, usually 2 says "the raiders"
  stages sighting, firing
moment parley
  count: number, usually 0
tag WET "Wet"
ruling fog "Fog"
  usually brief "Brief."
  long "Long."
action bail
  tell "bail out"
table weather "Weather" on 2d6
  2-4 storm "Storm *of* note" [WET]
    once on raid: lower count by 2
  5+ "Clear"
"""
HOUSE = 'pack house extends "game.rules"\n'
CLAUSE = HOUSE + "amend rule storm\n  "


@pytest_lsp.fixture(
    config=ClientServerConfig(server_command=[sys.executable, "-m", "rulecard", "lsp"]),
    scope="module",
    loop_scope="module",
)
async def client(lsp_client: LanguageClient):
    await lsp_client.initialize_session(types.InitializeParams(client_capabilities("visual-studio-code")))
    yield
    await lsp_client.shutdown_session()


class Editor:
    def __init__(self, client, folder):
        self.client, self.folder, self.opened = client, folder, set()

    def uri(self, name):
        return name if name.startswith("untitled:") else (self.folder / name).as_uri()

    def type(self, text, name="house.rules"):
        """Gives the file and the cursor."""
        uri, before = self.uri(name), text.partition("|")[0].split("\n")
        text = text.replace("|", "")
        self.client.diagnostics.clear()
        if uri in self.opened:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(2, uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        else:
            self.opened.add(uri)
            item = types.TextDocumentItem(uri, "rulecard", 1, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return types.TextDocumentIdentifier(uri), types.Position(
            len(before) - 1, len(before[-1].encode("utf-16-le")) // 2
        )

    def close(self, uri):
        self.opened.remove(uri)
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))

    async def diagnostics(self, name="house.rules"):
        async with asyncio.timeout(60):
            while self.uri(name) not in self.client.diagnostics:
                await asyncio.sleep(0.02)
        return list(self.client.diagnostics[self.uri(name)])

    async def offers(self, text):
        found = await self.client.text_document_completion_async(types.CompletionParams(*self.type(text)))
        return [each.label for each in found or ()]

    async def hover(self, text):
        found = await self.client.text_document_hover_async(types.HoverParams(*self.type(text)))
        return found and found.contents.value

    async def edits(self, text):
        options = types.FormattingOptions(8, False)
        return await self.client.text_document_formatting_async(
            types.DocumentFormattingParams(self.type(text)[0], options)
        )


@pytest.fixture
def editor(client, tmp_path):
    (tmp_path / "game.rules").write_text(GAME, encoding="utf-8")
    yield (opened := Editor(client, tmp_path))
    for uri in list(opened.opened):
        opened.close(uri)


def span(found):
    return found.start.line, found.start.character, found.end.line, found.end.character


async def test_a_mistake_is_shown_as_it_is_typed_and_goes_when_it_is_mended(editor):
    editor.type(CLAUSE + "on riad: bail\n")
    [shown] = await editor.diagnostics()
    assert (shown.code, shown.severity, span(shown.range)) == ("unknown-name", 1, (2, 5, 2, 9))
    assert shown.message == "There is no moment `riad`.\nDid you mean `raid`?"
    editor.type(CLAUSE + "on raid: bail\n")
    assert await editor.diagnostics() == []


async def test_an_authors_words_show_the_exact_ones_and_can_be_sealed(editor):
    text = CLAUSE + 'sa|ys "The first raid has {2} fewer raiders."\n'
    assert "take 2 from the raiders" in await editor.hover(text)
    document, at = editor.type(text)
    asked = types.CodeActionParams(document, types.Range(at, at), types.CodeActionContext([]))
    [action] = await editor.client.text_document_code_action_async(asked)
    [edit] = action.edit.changes[document.uri]
    assert edit.new_text.startswith(text.replace("|", "") + "\nsealed\n  rule storm ")
    editor.type(edit.new_text)
    assert not await editor.client.text_document_code_action_async(asked)
    editor.type(edit.new_text.replace("\nsealed", "  on parley: bail\n\nsealed"))
    assert [each.code for each in await editor.diagnostics()] == ["stale-words"]


async def test_a_warning_and_its_second_place(editor):
    editor.type(HOUSE + 'tag DRY "Dry"\n  excludes WET\namend rule storm [WET DRY]\n')
    [shown] = await editor.diagnostics()
    assert (shown.code, shown.severity) == ("exclusive-tags", 2)
    assert [span(each.location.range) for each in shown.related_information] == [(2, 11, 2, 14)]


async def test_columns_allow_for_emoji_loose_accents_and_invisible_characters(editor):
    title = "🎲 Cafe\u0301\u200b"  # nine UTF-16 units, but six characters to the compiler
    editor.type(f'table t on 1d6\r\n  1-6 "{title}" oops\r\n')
    [shown] = await editor.diagnostics()
    assert span(shown.range) == (1, 18, 1, 22)


async def test_an_unsaved_change_to_one_file_shows_in_another(editor):
    editor.type(CLAUSE + "on raid: bail\n")
    editor.type(GAME.replace("bail\n", "pump\n"), "game.rules")
    assert [each.message.split("\n")[0] for each in await editor.diagnostics()] == ["There is no action `bail`."]


async def test_a_mistake_in_a_file_that_is_not_open_is_shown_there_until_the_pack_is_closed(editor):
    (editor.folder / "game.rules").write_text(GAME.replace("5+", "6+"), encoding="utf-8")
    editor.type(HOUSE)
    assert [each.code for each in await editor.diagnostics("game.rules")] == ["table-gap"]
    editor.client.diagnostics.clear()
    editor.close(editor.uri("house.rules"))
    assert await editor.diagnostics("game.rules") == []


@pytest.mark.parametrize("main", ["pack.rules", "words.rules"])
async def test_the_files_of_a_folder_are_checked_together(editor, main):
    (folder := editor.folder / "mine").mkdir()
    (folder / main).write_text('pack mine\ntag WET "Wet"\n', encoding="utf-8")
    (folder / "table.rules").write_text("", encoding="utf-8")
    editor.type('table t on 1d6\n  1-6 "Storm" [WET]\n', "mine/table.rules")
    assert await editor.diagnostics("mine/table.rules") == []


async def test_text_that_was_never_saved_is_checked(editor):
    editor.type('table t on 1d6\n  1-5 "Storm"\n', "untitled:Untitled-1")
    assert [each.code for each in await editor.diagnostics("untitled:Untitled-1")] == ["table-gap"]


async def test_an_unreadable_neighbour_is_named(editor):
    (editor.folder / "game.rules").write_bytes(b"%PDF-1.7")
    editor.type(HOUSE)
    [shown] = await editor.diagnostics()
    assert "game.rules: This is a PDF" in shown.message


@pytest.mark.parametrize(
    ("text", "offered", "not_offered"),
    [
        (HOUSE + "|", ["table", "amend", "choose", "script"], ["storm", "set"]),
        ("pack house extends |", ["tft"], ["table"]),
        (HOUSE + "amend |", ["table", "rule"], ["storm"]),
        (HOUSE + "amend rule st|", ["storm"], ["weather", "swell"]),
        (HOUSE + "amend table |", ["weather"], ["storm"]),
        (HOUSE + "choose fog: |", ["brief", "long"], ["calm"]),
        (HOUSE + 'amend table weather\n  2-4 "Gale" [|]', ["WET"], ["storm"]),
        (HOUSE + "fact wind: |", ["yes/no", "number", "sea"], ["swell"]),
        (CLAUSE + "|", ["on", "once", "flavour", "change"], ["table", "set"]),
        (CLAUSE + "once on |", ["raid", "dawn", "repeat"], ["swell"]),
        (CLAUSE + "on raid during |", ["sighting", "firing"], ["swell"]),
        (CLAUSE + "on raid if swell is |", ["calm", "wild", "not"], ["brief"]),
        (CLAUSE + "on raid:\n    |", ["set", "remove", "bail"], ["lasts", "swell"]),
        (CLAUSE + "on raid:\n    set |\n    bail\n", ["count", "swell"], ["light"]),
        (CLAUSE + "on raid: roll |", ["weather"], ["storm"]),
        (CLAUSE + "lasts the |", ["day"], ["raid"]),
    ],
)
async def test_completion(editor, text, offered, not_offered):
    found = await editor.offers(text)
    assert set(found) & {*offered, *not_offered} == set(offered)


@pytest.mark.parametrize("text", [CLAUSE + 'note "on |"', CLAUSE + 'note "on |', CLAUSE + "# on |", HOUSE + "table |"])
async def test_nothing_is_offered_in_text_in_comments_or_for_a_new_name(editor, text):
    assert await editor.offers(text) == []


@pytest.mark.parametrize(
    ("text", "declared"),
    [
        (HOUSE + 'amend rule st|orm "Gale"', '  2-4 storm "Storm *of* note" [WET]'),
        (HOUSE + "amend rule storm [w|et]", 'tag WET "Wet"'),
        (CLAUSE + "on parley: set cou|nt to 1", "  count: number, usually 0"),
        (CLAUSE + "on raid: set cou|nt to 1", '  count: number, usually 2 says "the raiders"'),
        (CLAUSE + "on raid|: oops oops", 'moment raid says "raiders come"'),
    ],
)
async def test_go_to_definition(editor, text, declared):
    found = await editor.client.text_document_definition_async(types.DefinitionParams(*editor.type(text)))
    assert (found.uri, GAME.split("\n")[found.range.start.line]) == (editor.uri("game.rules"), declared)


async def test_a_definition_may_lie_in_a_bundled_pack(editor):
    cursor = editor.type('pack house extends tft\namend rule chicken|_dance "Dance"\n')
    found = await editor.client.text_document_definition_async(types.DefinitionParams(*cursor))
    assert found.uri.endswith("/tft/events.rules")


async def test_hover_shows_the_printed_sentence_as_amended_and_the_odds(editor):
    shown = await editor.hover(CLAUSE + "cha|nge 2 to 3\n")
    heading, sentence, *_, chance = shown.split("\n\n")
    assert heading == r"**2–4 Storm \*of\* note** WET"
    assert sentence.startswith("The next time raiders come,") and "3" in sentence and "2" not in sentence
    assert chance == "Chance on 2d6: 1 in 6 (16.7%)"  # 1 + 2 + 3 ways of 36


async def test_hover_on_a_row_a_table_a_fact_and_nothing(editor):
    assert (await editor.hover('table t on 1d4\n  1 "A"\n  2-4 "|B"\n')).endswith("Chance on 1d4: 3 in 4 (75.0%)")
    assert "| 5+ | Clear | 5 in 6 (83.3%) |" in await editor.hover(CLAUSE + "on raid: roll wea|ther\n")
    assert await editor.hover(CLAUSE + "starts when sw|ell is wild\n") == "**swell**: fact, sea\n\nthe swell"
    assert await editor.hover(HOUSE + "# a com|ment\n") is None
    assert "once the pack has no errors" in await editor.hover('table t on 1d4\n  1 "|A"\n')


async def test_outline(editor):
    document, _ = editor.type(
        'fact wet: yes/no\ntable t "Weather" on 1d6\n  1-3 gale "Gale"\n    note "x"\n  4+ "Sun"\n!'
    )
    fact, table = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    assert (fact.name, table.name, table.detail, span(table.range)) == ("fact wet", "table t", "Weather", (1, 0, 4, 10))
    rows = [(row.name, row.detail, span(row.range)) for row in table.children]
    assert rows == [("1-3 Gale", "gale", (2, 2, 3, 12)), ("4+ Sun", "", (4, 2, 4, 10))]


async def test_formatting(editor):
    [edit] = await editor.edits('TABLE t on 1D6\n\t1 - 6 "🎲"')
    assert (span(edit.range), edit.new_text) == ((0, 0, 1, 11), 'table t on 1d6\n  1-6 "🎲"\n')
    assert not await editor.edits(edit.new_text)
    assert not await editor.edits("table  t on\n")
