// Whether the page can reach its server.

let connected = Boolean(Shiny.shinyapp?.isConnected());
export const isConnected = () => connected;
export const onConnection = new Set();

jQuery(document)
  .on("shiny:connected", () => setTimeout(tell, 0, true)) // Shiny's own first message has yet to go
  .on("shiny:disconnected", () => tell(false));

function tell(now) {
  connected = now;
  onConnection.forEach((listener) => listener());
}
