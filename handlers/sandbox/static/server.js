// Resolves to what the page should do next: {toast, alert} or {show: {chat, message, player}}. It never rejects.
export async function act(action) {
  try {
    const response = await fetch("/act", { method: "POST", body: JSON.stringify(action) });
    return response.ok ? await response.json() : { toast: await response.text(), alert: true };
  } catch {
    return { toast: "The sandbox has stopped.", alert: true };
  }
}

export function listen(onNews, onLost) {
  const events = new EventSource("/events");
  events.onmessage = (event) => onNews(JSON.parse(event.data));
  events.onerror = () => {
    onLost();
    // Whatever answers next may be a new sandbox, with other chats.
    events.onopen = () => location.reload();
  };
}

export function readFile(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: reader.result.split("base64,")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
