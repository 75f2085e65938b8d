// Keeps our own app connected. Shiny neither retries a first connection that fails, nor notices one that goes quiet.

// Times are counted in ticks and not read from the clock, so a page that was asleep does not blame the line.
const TICK_MS = 1000;
const PING_AFTER = 5;
const DEAD_AFTER = 15;
const LONGEST_WAIT = 5;
const PING = '{"method":"ping"}'; // explorer/web/hosting/sockets.py answers, however busy Shiny is
const LOST = "Connection lost. Reconnecting…";
const NEVER = "Cannot connect to the server. Still trying… If this lasts, a proxy or firewall may be blocking websockets.";

const notice = document.getElementById("connection");
let quiet = 0;
let attempts = 0;
let hasConnected = false;

const trouble = () => (hasConnected ? LOST : NEVER);

function say(text) {
  if (notice.textContent !== text) notice.textContent = text;
}

jQuery(document)
  .on("shiny:message", () => {
    [quiet, attempts, hasConnected] = [0, 0, true];
    say("");
  })
  .on("shiny:disconnected", () => {
    quiet = 0;
    say(trouble());
  });

// Closing waits for the other end, so Shiny is told at once.
function abandon(socket) {
  const { onclose } = socket;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  onclose({});
}

setInterval(() => {
  const app = Shiny.shinyapp;
  if (!app?.$initialInput) return; // Shiny has yet to make its first attempt
  const socket = app.$socket;
  quiet += 1;
  if (!socket || (!hasConnected && quiet >= PING_AFTER)) say(trouble());
  if (!socket && quiet >= Math.min(attempts + 2, LONGEST_WAIT)) {
    [quiet, attempts] = [0, attempts + 1];
    app.reconnect();
  } else if (socket && quiet >= DEAD_AFTER) abandon(socket);
  else if (socket?.readyState === WebSocket.OPEN && quiet === PING_AFTER) socket.send(PING);
}, TICK_MS);
