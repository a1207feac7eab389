/** A CodeMirror editor for Python, in the page's colours. */

import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  indentWithTab,
  isolateHistory,
  undo,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  forceParsing,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorState, type Extension, StateEffect, StateField, type Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** The height of the sticky run controls, which may cover the bottom of the editor. */
const RUN_CONTROLS_HEIGHT_PX = 110;
const PARSE_TIMEOUT_MS = 500;
/** Tags the transactions of `replaceText`, to distinguish them from the user's edits. */
const REPLACE_EVENT = "replace";
/** The commands that have buttons, because a phone's keyboard has no keys for them. */
const COMMANDS = { undo, indent: indentMore, dedent: indentLess };

export type EditorCommand = keyof typeof COMMANDS;

export interface EditorCallbacks {
  /** The user has changed the text. `replaceText` does not call this. */
  onEdit(): void;
  /** The user has pressed Ctrl+Enter or Cmd+Enter. */
  onRun(): void;
}

const errorLineEffect = StateEffect.define<number>();
/** Highlights the line that `errorLineEffect` names, until the document changes. */
const errorLineField = StateField.define({
  create: () => Decoration.none,
  update(decorations, { effects, docChanged, newDoc }) {
    const line = effects.find((effect) => effect.is(errorLineEffect))?.value;
    if (line === undefined && !docChanged) return decorations;
    if (!line || line < 1 || line > newDoc.lines) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "error-line" }).range(newDoc.line(line).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

const highlightStyle = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--exposed)" },
  { tag: [tags.number, tags.string], color: "var(--target)" },
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "600" },
]);

/**
 * Completes the syntax tree, and returns false so that the key's next binding runs too. On a busy phone the parser
 * can lag behind the typing, and a new line would then get no indentation.
 */
function finishParsing(view: EditorView): boolean {
  forceParsing(view, view.state.doc.length, PARSE_TIMEOUT_MS);
  return false;
}

const isUserEdit = (transaction: Transaction) =>
  transaction.docChanged && !transaction.isUserEvent(REPLACE_EVENT);

function createExtensions({ onEdit, onRun }: EditorCallbacks): Extension {
  const handleRunKey = () => {
    onRun();
    return true;
  };
  return [
    keymap.of([
      { key: "Mod-Enter", run: handleRunKey },
      { key: "Ctrl-Enter", run: handleRunKey },
      { key: "Enter", run: finishParsing },
      indentWithTab,
      ...defaultKeymap,
      ...historyKeymap,
    ]),
    pythonLanguage,
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    syntaxHighlighting(highlightStyle),
    history(),
    lineNumbers(),
    errorLineField,
    EditorView.lineWrapping,
    EditorView.scrollMargins.of(() => ({ bottom: RUN_CONTROLS_HEIGHT_PX })),
    EditorView.contentAttributes.of({ "aria-label": "Your Python", "aria-describedby": "editor-keys" }),
    EditorView.updateListener.of(({ transactions }) => {
      if (transactions.some(isUserEdit)) onEdit();
    }),
  ];
}

export class CodeEditor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, initialText: string, callbacks: EditorCallbacks) {
    this.extensions = createExtensions(callbacks);
    this.view = new EditorView({ doc: initialText, parent, extensions: this.extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Replaces the whole text, as one step in the undo history. */
  replaceText(text: string): void {
    const changes = { from: 0, to: this.view.state.doc.length, insert: text };
    this.view.dispatch({ changes, userEvent: REPLACE_EVENT, annotations: isolateHistory.of("full") });
  }

  clearUndoHistory(): void {
    this.view.setState(EditorState.create({ doc: this.view.state.doc, extensions: this.extensions }));
  }

  /** Highlights `line`, counting from 1, until the next edit. A line out of range, such as 0, highlights none. */
  setErrorLine(line: number): void {
    this.view.dispatch({ effects: errorLineEffect.of(line) });
  }

  executeCommand(command: EditorCommand): void {
    COMMANDS[command](this.view);
    if (command !== "undo") this.view.focus();
  }
}
