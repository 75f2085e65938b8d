// Pointer dragging where a native slider's own is not enough: two handles on one track, and chips.

function follow(element, event, onMove) {
  event.preventDefault();
  element.setPointerCapture(event.pointerId);
  element.onpointermove = onMove;
  element.onlostpointercapture = () => (element.onpointermove = null);
}

function dragPair(pair, event, moveTo) {
  const [lower, upper] = pair.children;
  const { left, width } = pair.getBoundingClientRect();
  const thumb = 1.125 * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const shareAt = ({ clientX }) => (clientX - left - thumb / 2) / (width - thumb);
  const shareOf = (handle) => (handle.value - handle.min) / (handle.max - handle.min);
  const start = shareAt(event);
  const together = lower.value === upper.value;
  let handle = start < (shareOf(lower) + shareOf(upper)) / 2 ? lower : upper;
  const onThumb = Math.abs(start - shareOf(handle)) * width < thumb;
  handle.focus({ preventScroll: true });
  if (!onThumb) moveTo(handle, start);
  // When the handles coincide, the direction of the drag says which one is meant.
  if (together && onThumb) handle = null;
  follow(pair, event, (move) => {
    if (!handle) {
      if (Math.abs(shareAt(move) - start) * width < 2) return;
      handle = shareAt(move) < start ? lower : upper;
      handle.focus({ preventScroll: true });
    }
    moveTo(handle, shareAt(move));
  });
}

function dragChips(board, event, moveTo) {
  const { left, bottom, width, height } = board.getBoundingClientRect();
  const stack = ({ clientX, clientY }) => {
    const bin = board.children[Math.floor(((clientX - left) / width) * board.children.length)];
    if (bin) moveTo(bin, (bottom - clientY) / height + 0.2 / bin.max);
    return bin;
  };
  stack(event)?.focus({ preventScroll: true });
  follow(board, event, stack);
}

export function listenToDrags(root, { slid }) {
  function moveTo(slider, share) {
    const before = slider.value;
    slider.value = +slider.min + share * (slider.max - slider.min);
    if (slider.value !== before) slid(slider);
  }

  root.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    if (event.target.matches(".pair")) dragPair(event.target, event, moveTo);
    if (event.target.matches(".chips")) dragChips(event.target, event, moveTo);
  });
}
