// The group and the phones. Each shows one chat, as one player sees it.
import { Composer } from "./composer.js";
import { element, fromTemplate, tint } from "./dom.js";
import { MessageView } from "./message.js";
import { act } from "./server.js";

const TOAST_MS = 3500;
const MARGIN = 8;

class Chat {
  constructor(id, header, showChat) {
    this.id = id;
    this.showChat = showChat;
    this.views = new Map();
    this.node = fromTemplate("chat").firstElementChild;
    this.find("header").append(fromTemplate(header));
    this.composer = new Composer(this, this.find("form"));
    this.tab = element("button", { className: "tab", onclick: () => showChat(id) });
    this.find(".toast").onclick = () => (this.find(".toast").hidden = true);
  }

  find(selector) {
    return this.node.querySelector(selector);
  }

  async act(action) {
    const result = await act({ player: this.viewer, chat: this.id, ...action });
    if (result.toast) this.toast(result.toast, result.alert);
    if (result.show) this.showChat(result.show);
  }

  put(message, author) {
    const fresh = !this.views.has(message.id);
    if (fresh) this.views.set(message.id, new MessageView(this));
    const view = this.views.get(message.id);
    view.show(message, author);
    view.node.classList.toggle("own", message.sender === this.viewer);
    if (!fresh) return;
    const later = [...this.views.keys()].filter((id) => id > message.id);
    this.find(".messages").insertBefore(view.node, this.views.get(Math.min(...later))?.node ?? null);
    const forViewer = this.viewer === this.id || message.mentions.includes(this.viewer);
    if (message.prompt && forViewer) this.composer.replyTo(view);
    else if (message.sender === this.viewer) this.composer.replyTo(null);
  }

  drop(id) {
    this.views.get(id).node.remove();
    this.views.delete(id);
    if (this.composer.reply === id) this.composer.replyTo(null);
  }

  point({ chat, message, button }) {
    const buttons = (chat === this.id && this.views.get(message)?.keyboard.querySelectorAll("button")) || [];
    const next = [...buttons].find((node) => node.dataset.data === button);
    if (next === this.next) return;
    this.next?.classList.remove("next");
    next?.classList.add("next");
    this.next = next;
  }

  // An alert stays until it is clicked, as in Telegram.
  toast(text, alert = false) {
    const toast = Object.assign(this.find(".toast"), { textContent: text, hidden: false });
    toast.classList.toggle("alert", alert);
    clearTimeout(this.toastTimer);
    if (!alert) this.toastTimer = setTimeout(() => (toast.hidden = true), TOAST_MS);
  }

  scrollToEnd() {
    this.find(".scroll").scrollTop = 0; // The list is laid out from the bottom.
  }

  // Shows that message, or else the newest.
  show(message) {
    const view = this.views.get(message);
    this.scrollToEnd();
    if (view) {
      // Its buttons go at the bottom edge, so they show even if the message is taller than the screen.
      const scroll = this.find(".scroll");
      const offset = view.node.getBoundingClientRect().bottom - scroll.getBoundingClientRect().bottom + MARGIN;
      // A list that is even a pixel from its end stops following new messages.
      if (offset < -MARGIN) scroll.scrollTop = offset;
    }
    this.node.scrollIntoView({ inline: "nearest", block: "nearest" });
    (view ?? this).node.animate({ filter: ["brightness(1.25)", "none"] }, 500);
  }
}

export class Group extends Chat {
  constructor({ id, title }, viewer, showChat) {
    super(id, "group-header", showChat);
    this.viewer = viewer;
    this.node.classList.add("group");
    this.node.ariaLabel = this.tab.textContent = "Group chat";
    this.tab.classList.add("group-tab");
    this.find("h2").textContent = title;
    this.find(".viewer").onchange = (event) => this.viewAs(Number(event.target.value));
  }

  viewAs(player) {
    this.viewer = this.find(".viewer").value = player;
    for (const { node, message } of this.views.values()) node.classList.toggle("own", message.sender === player);
  }

  update(players) {
    const choice = this.find(".viewer");
    for (const { id, name } of players.slice(choice.length)) choice.add(new Option(`as ${name}`, id));
    this.find(".title p").textContent = `Group chat · ${players.length + 1} members`;
  }
}

export class Phone extends Chat {
  constructor({ id, name }, seat, showChat) {
    super(id, "phone-header", showChat);
    this.viewer = id;
    this.isVisitor = seat === 0;
    tint(this.node, seat).classList.add("phone");
    this.node.ariaLabel = `${name}’s phone`;
    this.find(".avatar").textContent = name[0];
    this.find("h2").textContent = this.isVisitor ? `${name} (you)` : name;
    tint(this.tab, seat).append(this.find(".avatar").cloneNode(true), name);
    this.tab.ariaLabel = `Show ${name}’s phone`;
    this.find(".start").onclick = () => this.act({ do: "start" });
    this.find(".switch input").onchange = (event) => this.act({ do: "autoplay", on: event.target.checked });
    this.find(".language").onchange = (event) => this.act({ do: "language", language: event.target.value });
  }

  update(player) {
    const waiting = !player.autoplay && Boolean(player.turn || player.invited);
    for (const node of [this.node, this.tab]) {
      node.classList.toggle("waiting", waiting);
      node.classList.toggle("thinking", player.autoplay && Boolean(player.turn));
    }
    for (const [id, { node }] of this.views) node.classList.toggle("turn", id === player.turn);
    if (player.turn && player.turn !== this.player?.turn) this.scrollToEnd();
    // Only a change is applied, so that other news does not undo a click that is on its way.
    if (player.autoplay !== this.player?.autoplay) this.find(".switch input").checked = player.autoplay;
    if (player.language !== this.player?.language) this.find(".language").value = player.language;
    this.player = player;
    this.find(".title p").textContent = this.status();
    this.find(".start").hidden = !player.start;
    this.composer.form.hidden = player.start;
  }

  status() {
    const { autoplay, invited, turn } = this.player;
    if (autoplay) return turn ? "thinking…" : "on autoplay";
    if (invited) return "Press START";
    return turn ? (this.isVisitor ? "Your turn" : "Their turn") : "private chat";
  }
}
