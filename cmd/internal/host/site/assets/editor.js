
// The editor is a see-through text area on top of a listing, so that undo, paste and a phone's keyboard are the browser's own.

const code = make("textarea", { id: "code", ariaLabel: "Your bot's program. Tab indents; Escape and then Tab moves on.", spellcheck: false, autocapitalize: "off", autocomplete: "off", wrap: "off", disabled: true });
code.setAttribute("autocorrect", "off");
const mark = make("div", { className: "marked", hidden: true });
const editor = byId("editor").appendChild(newListing(mark, code));
editor.lastChild.firstChild.ariaHidden = "true";
let fileName = "";

// markLine takes 0 for none.
function markLine(line) {
  mark.hidden = !line;
  mark.style.setProperty("--line-number", line);
  showListing(editor, fileName, code.value, line);
  if (line) editor.scrollTo(0, mark.offsetTop - editor.clientHeight / 2);
}

function openInEditor({ file, text }) {
  [fileName, code.value, code.disabled] = [file, text, false];
  markLine(0);
}

// type keeps what it replaces within reach of undo.
function type(text, from = code.selectionStart, to = code.selectionEnd) {
  code.focus();
  code.setSelectionRange(from, to);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

const lineStart = (at) => code.value.slice(0, at).lastIndexOf("\n") + 1;
const indentUnit = () => (/^\t/m.test(code.value) ? "\t" : fileName.endsWith(".js") && /^ {2}\S/m.test(code.value) ? "  " : "    ");

function shiftLines(isOut) {
  const [start, end, unit] = [code.selectionStart, code.selectionEnd, indentUnit()];
  const [from, to] = [lineStart(start), (code.value + "\n").indexOf("\n", Math.max(start, end - 1))];
  const before = code.value.slice(from, to);
  const after = before.replace(new RegExp(isOut ? `^(\t| {1,${unit.length}})` : "^", "gm"), isOut ? "" : unit);
  if (after !== before) type(after, from, to);
  const caret = Math.max(from, start + after.length - before.length);
  code.setSelectionRange(...(start === end ? [caret, caret] : [from, from + after.length]));
}

let isLeaving = false;
code.onkeydown = (e) => {
  if (e.key === "Tab" && !isLeaving) {
    e.preventDefault();
    shiftLines(e.shiftKey);
  } else if (e.key === "Enter" && (e.ctrlKey || e.metaKey)) {
    e.preventDefault();
    byId("try").click();
  }
  isLeaving = e.key === "Escape" || (isLeaving && e.key === "Shift");
};
// A phone's keyboard sends these, and no keys.
code.onbeforeinput = (e) => {
  const [line, unit] = [code.value.slice(lineStart(code.selectionStart), code.selectionStart), indentUnit()];
  if (e.inputType === "insertLineBreak") {
    e.preventDefault();
    const [indent, endsBlock] = [line.match(/^[ \t]*/)[0], fileName.endsWith(".py") && /^\s*return\b[^([{]*$/.test(line)];
    type("\n" + (endsBlock ? indent.slice(unit.length) : indent + (/[:{]\s*$/.test(line) ? unit : "")));
  } else if (e.inputType === "deleteContentBackward" && code.selectionStart === code.selectionEnd && /^ +$/.test(line)) {
    e.preventDefault();
    type("", code.selectionStart - (line.length % unit.length || unit.length));
  }
};
code.addEventListener("input", () => markLine(0));
code.onscroll = () => code.scrollTo(0, 0); // the listing scrolls instead
actions.indent = () => shiftLines(false);
actions.outdent = () => shiftLines(true);
