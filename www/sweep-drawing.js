// Draws one stop of a sweep (explorer/charts/sweep_json.py). It only scales what it was sent to the axes.

const FINE = 10; // paths are in tenths of a pixel
const LINE_HEIGHT = 18;

export async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const sweep = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
  return { ...sweep, places: new Map(sweep.stops.map((values, place) => [String(values), place])) };
}

// The server has said at which stops each pair of axes holds still, and which pair takes over at the others.
export function axesFor(sweep, stop, present) {
  const place = sweep.axes.findIndex(({ limits }) => String(limits) === String(present.limits));
  const stays = place >= 0 && sweep.staysAt[place][stop];
  return sweep.axes[stays ? place : sweep.axesAt[stop]];
}

export function drawStop(sweep, stop, axes) {
  const { limits: [from, to, most], width, height, parts } = axes;
  const row = (rows) => rows[rows.length > 1 ? stop : 0];
  const across = (x) => ((x - from) / (to - from)) * width;
  const up = (y) => (1 - y / most) * height;
  const lines = sweep.tracks.map((track) => {
    if (track.outlines) {
      const [sharesAcross, sharesUp] = track.outlines[sweep.axes.indexOf(axes)];
      return sharesAcross.map((share, place) => [share * width, (1 - sharesUp[place]) * height]);
    }
    const [[low, high], unit] = [row(track.ends), row(track.units)];
    let [slope, level] = [0, 0];
    const points = row(track.steps).map((step, place) => [
      across(low + track.shares[place] * (high - low)),
      up((level += slope += step) * unit),
    ]);
    return cut(points, 0, width);
  });
  const path = (points) => `M${points.map(([x, y]) => [x, Math.max(y, -2 * height)].map((at) => Math.round(at * FINE)))}`;

  const [bands, rules, spots, names] = [[], [], [], []];
  for (const mark of sweep.marks) {
    if (mark.kind === "shade") {
      const inside = cut(lines[mark.track], across(row(mark.low)), across(row(mark.high)));
      const outline = inside.length && [...inside, [inside.at(-1)[0], height], [inside[0][0], height]];
      if (outline) bands.push(`<path class="band ${sweep.tracks[mark.track].colour}" d="${path(outline)}Z"/>`);
      continue;
    }
    const [x, y] = [across(row(mark.x)), up(row(mark.y))];
    if (!(x >= 0 && x <= width) || (mark.kind === "spot" && y < 0)) continue;
    if (mark.kind === "spot") spots.push(`<circle class="dot ${mark.colour}" cx="${x}" cy="${y}" r="5.5"/>`);
    else rules.push(`<path class="line rule ${mark.colour}" d="${path([[x, height], [x, Math.max(y, 0)]])}"/>`);
    const isMinor = mark.kind === "upright" && mark.colour !== "ink"; // named at its foot
    names.push({ text: row(mark.labels), colour: mark.colour + (isMinor ? " minor" : ""), x, y, isMinor });
  }
  const strokes = sweep.tracks.map((track, place) => `<path ${track.look} d="${path(lines[place])}"/>`);
  const summits = sweep.tracks.map(({ label, colour, look }, place) => ({ text: label, colour: colour + (look.includes("opacity") ? " minor" : ""), ...summit(lines[place], height) }));
  const texts = written([...summits.reverse(), ...names], sweep.character, width, height);
  return parts[0] + [...bands, ...strokes, ...rules].join("") + parts[1] + spots.join("") + parts[2] + texts + parts[3];
}

// The part of a line from `left` to `right`.
function cut(points, left, right) {
  return points.flatMap((point, place) => {
    const [[x0, y0], [x, y]] = [points[place - 1] ?? point, point];
    const crossed = [left, right].filter((edge) => x0 < edge && edge < x);
    const edges = crossed.map((edge) => [edge, y0 + ((y - y0) * (edge - x0)) / (x - x0)]);
    return left <= x && x <= right ? [...edges, point] : edges;
  });
}

function summit(points, height) {
  const top = Math.min(height, ...points.map(([, y]) => y));
  const level = points.filter(([, y]) => y <= top + 0.1);
  const [first, last] = [level[0]?.[0], level.at(-1)?.[0]];
  return { x: top < 0 ? first : (first + last) / 2, y: top };
}

// Each name rides on its mark, and steps aside for another. The server places them properly when the drag ends.
function written(names, character, width, height) {
  const placed = [];
  for (const { text, colour, x, y, isMinor } of names.filter(({ text, x }) => text && x >= 0)) {
    const half = (text.length * character) / 2;
    const side = x < width / 2 ? half + 8 : -half - 8;
    const offsets = [[side, -12], [-side, -12], ...[8, 28, 48].flatMap((drop) => [[side, drop], [-side, drop]])];
    const atFoot = [12, 31, 50].flatMap((rise) => [half + 5, -half - 5].map((right) => [right, height - rise - Math.max(y, 18)]));
    const places = (isMinor ? atFoot : [...(y > 12 ? [[0, -16]] : []), ...offsets]).map(([right, down]) => ({
      text,
      colour,
      half,
      x: Math.min(Math.max(x + right, half + 4), width - half - 2),
      y: Math.min(Math.max(Math.max(y, 18) + down, 3), height - LINE_HEIGHT / 2),
    }));
    const clashes = (one) =>
      placed.some((other) => Math.abs(one.x - other.x) < half + other.half + 4 && Math.abs(one.y - other.y) < LINE_HEIGHT);
    placed.push(places.find((one) => !clashes(one)) ?? places[0]);
  }
  return placed.map(({ text, colour, x, y }) => `<text class="name ${colour}" x="${x | 0}" y="${(y + 5) | 0}">${text}</text>`).join("");
}
