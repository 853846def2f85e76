// Ace, taught the colours of rule text.
import { make } from "./dom.js";
import { addressOf } from "./engine.js";

// The browser refuses any other file under this version's name.
const INTEGRITY = "sha384-yFIVH+Hs0mSBfPOms35Mea9z4rgsTORbiDmp261RcsdCJO5UporcOo/Owq7SqrZ8";

export async function startEditor(id, keywords) {
  const folder = `${await addressOf("ace-builds")}src-min-noconflict/`;
  await new Promise((onload, reject) => {
    const onerror = () => reject(new Error("The editor could not be fetched."));
    document.head.append(make("script", { integrity: INTEGRITY, crossOrigin: "anonymous", src: `${folder}ace.js`, onload, onerror }));
  });
  ace.config.set("basePath", folder);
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
  });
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
