// What a Share button opens: the chats where that player can post. Picking one fills in its composer.
import { element } from "./dom.js";

export function pickChat(page, player, { share, share_to }) {
  const dialog = document.getElementById("share");
  const choice = (chat) => {
    const onclick = () => {
      dialog.close();
      page.go({ chat: chat.id, player });
      chat.composer.fill(`@${page.username} ${share}`, true);
    };
    return element("button", { onclick }, chat.find(".avatar").cloneNode(true), chat.title);
  };
  const open = [...page.chats.values()].filter((chat) => share_to.includes(chat.kind) && chat.posters.includes(player));
  dialog.querySelector("div").replaceChildren(...open.map(choice));
  dialog.showModal();
}
