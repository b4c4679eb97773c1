// Inline mode: the results that show above a composer while it starts with the bot's name.
import { element } from "./dom.js";

const TYPING_MS = 150;

export class InlineResults {
  constructor(composer, node) {
    this.composer = composer;
    this.chat = composer.chat;
    this.node = node;
  }

  // Call it whenever the text, or who is typing it, has changed.
  follow(text) {
    const query = text.match(new RegExp(`^@${this.chat.page.username}(?:\\s+(.*))?$`, "is"));
    clearTimeout(this.timer);
    this.asking = query;
    if (query) this.timer = setTimeout(() => this.ask(query), TYPING_MS);
    else this.node.hidden = true;
  }

  async ask(query) {
    const answer = await this.chat.act({ do: "ask", query: query[1] ?? "" });
    if (query !== this.asking) return; // They have typed on.
    const { id, button, results = [] } = answer;
    const rows = [
      button && this.row("answer-button", { do: "open", url: button.url }, button.label),
      ...results.map(({ title, description }, index) =>
        this.row("result", { do: "post", query: id, index }, element("b", {}, title), element("small", {}, description)),
      ),
    ].filter(Boolean);
    this.node.replaceChildren(...rows);
    this.node.hidden = !rows.length;
    this.node.scrollTop = 0;
  }

  row(className, action, ...children) {
    const onclick = () => {
      this.composer.fill("");
      this.chat.scroller.toEnd();
      this.chat.act(action);
    };
    return element("button", { type: "button", className, dir: "auto", onclick }, ...children);
  }
}
