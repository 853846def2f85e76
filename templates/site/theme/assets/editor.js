// Ace, taught the colours of rule text.
import { make } from "./dom.js";
import { explainRefusal, runtimeAddresses } from "./fetching.js";

// The browser refuses any other file under this version's name.
const INTEGRITY = {
  "ace.js": "sha384-yFIVH+Hs0mSBfPOms35Mea9z4rgsTORbiDmp261RcsdCJO5UporcOo/Owq7SqrZ8",
  "ext-language_tools.js": "sha384-JOV1JHD4sfzQyVnkca8aoSaLxRbof4qviHLnxOZ20rv40mAbRCaPPMeS84nsv5ow",
};
const LETTER = /[\w\u00c0-\u1fff]/;

/** `completions(text, line, column)` gives the words that can stand at a place. */
export async function startEditor(id, keywords, completions) {
  const address = await runtimeAddresses();
  for (const [name, integrity] of Object.entries(INTEGRITY)) {
    const src = address(name);
    await new Promise((onload, onerror) => document.head.append(make("script", { integrity, crossOrigin: "anonymous", src, onload, onerror }))).catch(() =>
      explainRefusal(src, `The host has altered ${src}, so the browser refuses it. Have it serve scripts as they are.`),
    );
  }
  ace.config.set("basePath", new URL(".", address("ace.js")).href);
  const editor = ace.edit(id, {
    mode: modeOf(keywords),
    tabSize: 2,
    wrap: true,
    showPrintMargin: false,
    showFoldWidgets: false,
    displayIndentGuides: false,
    useWorker: false,
    enableKeyboardAccessibility: true,
    textInputAriaLabel: "Rule text",
    enableBasicAutocompletion: [completer(completions)],
    enableLiveAutocompletion: true,
    liveAutocompletionThreshold: 2,
  });
  // Enter starts a new line unless a name has been picked from the list.
  ace.require("ace/autocomplete").Autocomplete.for(editor).autoSelect = false;
  let isOpening = false;
  editor.open = (text) => {
    isOpening = true;
    editor.session.setValue(text); // which also forgets what could be undone
    isOpening = false;
  };
  editor.whenEdited = (action) => editor.session.on("change", () => isOpening || action(editor.getValue()));
  /** Replaces only what follows the first line that differs, and leaves the cursor be. One Undo takes it back. */
  editor.rewrite = (text) => {
    const { session } = editor;
    const [old, lines] = [session.doc.getAllLines(), text.split(/\r\n|\r|\n/)];
    let row = 0;
    while (row < Math.min(old.length, lines.length) - 1 && old[row] === lines[row]) row++;
    const cursor = editor.getCursorPosition();
    session.markUndoGroup();
    session.replace(new ace.Range(row, 0, old.length - 1, old.at(-1).length), lines.slice(row).join("\n"));
    session.markUndoGroup();
    editor.selection.moveTo(cursor.row, cursor.column);
  };
  editor.showLine = (row) => {
    editor.resize(true);
    editor.gotoLine(row + 1, Infinity, false);
    editor.scrollToLine(Math.max(0, row - 2), false, false);
  };
  editor.wordAtCursor = () => {
    const { row, column } = editor.getCursorPosition();
    const isWord = (token) => token && ["text", "keyword", "tag"].includes(token.type);
    const isInWord = [column, column + 1].some((at) => isWord(editor.session.getTokenAt(row, at)));
    return isInWord ? editor.session.getTextRange(editor.session.getWordRange(row, column)) : "";
  };
  let markers = [];
  editor.showMessages = (messages) => {
    const { session } = editor;
    session.setAnnotations(messages.map((each) => ({ row: each.line - 1, type: each.severity, text: `${each.message} ${each.hint}` })));
    markers.forEach((marker) => session.removeMarker(marker));
    markers = messages.map(({ line, column, width }) =>
      session.addMarker(new ace.Range(line - 1, column - 1, line - 1, column - 1 + (width || 1)), "mistake", "text"),
    );
  };
  return editor;
}

function completer(completions) {
  return {
    identifierRegexps: [LETTER],
    async getCompletions(editor, _session, { row, column }, prefix, done) {
      const offered = await completions(editor.getValue(), row + 1, column + 1).catch(() => []);
      const fitting = offered.filter(({ text }) => text.toLowerCase().includes(prefix.toLowerCase()));
      done(null, fitting.map(({ text, kind, detail }, at) => ({ value: text, meta: kind, docText: detail || undefined, score: -at })));
    },
  };
}

function modeOf(keywords) {
  const mode = new (ace.require("ace/mode/text").Mode)();
  const known = new Set(keywords);
  mode.lineCommentStart = "#";
  mode.HighlightRules = class extends ace.require("ace/mode/text_highlight_rules").TextHighlightRules {
    constructor() {
      super();
      this.$rules = {
        start: [
          { token: "comment", regex: /#.*/ },
          { token: "string", regex: /["“„](?:[^"”\\]|\\.)*["”]?/ },
          { token: "tag", regex: /\[[A-Z][A-Z0-9_, ]*\]/ },
          { token: "constant.numeric", regex: /\d*[dD](?:\d+\b|%)|\d+\b/ },
          { token: (word) => (known.has(word.toLowerCase()) ? "keyword" : "text"), regex: /[\w\u00c0-\u1fff]+/ },
        ],
      };
    }
  };
  return mode;
}
