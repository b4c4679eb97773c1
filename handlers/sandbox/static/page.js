// Keeps the page in step with the sandbox, and wires up the controls above the chats.
import { Group, Phone } from "./chat.js";
import { act, listen } from "./server.js";
import { Tabs } from "./tabs.js";

const byId = (id) => document.getElementById(id);
const chats = new Map();
const tabs = new Tabs(byId("stage"));
let state;

function showChat(id, message) {
  if (!chats.has(id)) return;
  tabs.mark(chats.get(id));
  chats.get(id).show(message);
}

function follow({ chat, message, player }) {
  if (player) chats.get(state.group.id).viewAs(player);
  showChat(chat, message);
}

function open(chat, place) {
  chats.set(chat.id, chat);
  place(chat.node);
  byId("roster").append(chat.tab);
  tabs.add(chat);
}

function draw(news) {
  state = news;
  const { group, players, hint } = news;
  if (!chats.has(group.id)) open(new Group(group, players[0].id, showChat), (node) => byId("stage").prepend(node));
  const authors = new Map([[null, { name: news.bot, seat: 0 }]]);
  players.forEach((player, seat) => {
    authors.set(player.id, { name: player.name, seat });
    if (!chats.has(player.id)) open(new Phone(player, seat, showChat), (node) => byId("phones").append(node));
  });
  for (const { chat, id } of news.gone) chats.get(chat).drop(id);
  for (const message of news.messages) chats.get(message.chat).put(message, authors.get(message.sender));
  for (const player of players) chats.get(player.id).update(player);
  chats.get(group.id).update(players);
  for (const chat of chats.values()) chat.point(hint);
  showHint(hint);
  byId("add").disabled = byId("fill").disabled = news.full;
  for (const option of byId("fill").options) option.disabled = option.value && option.value <= players.length;
}

function showHint(hint) {
  const { text, chat } = hint;
  const line = byId("hint");
  if (line.textContent !== text) line.textContent = text;
  line.classList.toggle("urgent", Boolean(chat));
  line.onclick = () => follow(hint);
}

// A list that acts on a choice and goes back to its title.
function menu(id, choose) {
  byId(id).onchange = ({ target }) => {
    choose(Number(target.value), target.selectedOptions[0].text);
    target.value = "";
  };
}

byId("alone").onclick = async ({ target }) => {
  target.disabled = true;
  const { toast, alert } = await act({ do: "alone" });
  target.disabled = false;
  follow({ chat: state.group.id, player: state.players[0].id });
  if (toast) chats.get(state.group.id).toast(toast, alert);
};
byId("add").onclick = () => act({ do: "add", count: 1 });
menu("fill", (total) => act({ do: "add", count: total - state.players.length }));
menu("skip", async (seconds, label) => {
  const { toast } = await act({ do: "skip", seconds });
  chats.get(state.group.id).toast(toast ?? `${label} later…`);
});
listen(draw, () => showHint({ text: "The sandbox has stopped. Run it again to play on." }));
