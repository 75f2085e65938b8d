// Why a request for an export or a data file failed, where our own server has not said.

export const PATIENCE_MS = 600_000; // beyond the server's own limits on an upload and its work
export const UNREACHABLE = "The server could not be reached. Check your connection and that Prior Explorer is still running, then try again.";
export const TOO_SLOW = "The server took too long to answer. Try again in a minute.";

// The body is some proxy's own page, and no use to show.
export function explained(status) {
  if ([413, 414, 431].includes(status)) return `That is more than the server in front of Prior Explorer accepts (error ${status}). Ask whoever runs it to raise its limit, or run Prior Explorer on your own computer.`;
  if ([408, 504, 524].includes(status)) return `The server took too long to answer (error ${status}). Try again in a minute.`;
  if (status === 429) return "The server has had too many requests (error 429). Try again in a minute.";
  if (status >= 500) return `Prior Explorer is not answering, and may be restarting (error ${status}). Try again in a minute.`;
  return `Something other than Prior Explorer answered${status >= 400 ? ` (error ${status})` : ""}. Reload the page, sign in if you are asked to, and try again.`;
}
