// The learning curve. A click on it goes to that point of the run.

const MOST_POINTS = 400;

/** Draws it, and returns what moves its marker to a frame. */
function drawCurve(svg, reel, goTo) {
  const { curveFrames: frames, curveHeights: heights } = reel;
  const [left, width, top, height] = [52, 400, 8, 112];
  svg.replaceChildren();
  set(svg, { viewBox: `0 0 ${left + width + 8} ${top + height + 22}` });

  const sorted = heights.filter(Number.isFinite).sort();
  const [low, high] = [sorted[0] ?? 0, sorted.at(-1) ?? 1];
  // Where the first episodes are far longer than the rest, the scale is about logarithmic.
  const typical = Math.abs(sorted[sorted.length >> 1]);
  const squeezed = typical > 0 && high - low > 10 * typical;
  const scale = value => (squeezed ? Math.asinh(value / typical) : value);
  const x = at => left + at / Math.max(1, frames.length - 1) * width;
  const y = value => top + height * (1 - Math.max(0, Math.min(1, (scale(value) - scale(low)) / (scale(high) - scale(low)) || 0)));
  const means = size => range(Math.ceil(frames.length / size)).map(group => {
    const part = heights.subarray(group * size, (group + 1) * size);
    return [x(group * size + (part.length - 1) / 2), y(part.reduce((sum, each) => sum + each) / part.length)];
  });

  add(svg, "path", { d: `M${left} ${top}v${height}h${width}`, class: "axis" });
  const middle = (scale(low) + scale(high)) / 2;
  for (const value of new Set([low, squeezed ? typical * Math.sinh(middle) : middle, high])) {
    add(svg, "text", { x: left - 5, y: y(value), class: "label right" }, format(value));
  }
  add(svg, "text", { x: left, y: top + height + 12, class: "label left" }, `${reel.curveBy} 1`);
  add(svg, "text", { x: left + width, y: top + height + 12, class: "label right" }, frames.length);
  const smoothed = frames.length > 60 && reel.curveBy === "episode";
  add(svg, "path", { d: through(means(Math.ceil(frames.length / MOST_POINTS))), class: smoothed ? "line faint" : "line" });
  if (smoothed) add(svg, "path", { d: through(means(Math.ceil(frames.length / 30))), class: "line" });
  const marker = add(svg, "path", { class: "now" });
  const reading = add(svg, "text", { x: left + width / 2, y: top + height + 12, id: "reading" });

  svg.onclick = event => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const at = Math.round((point.x - left) / width * (frames.length - 1));
    goTo(frames[Math.max(0, Math.min(at, frames.length - 1))]);
  };
  return frame => {
    const at = Math.min(countUpTo(frames, frame - 1), frames.length - 1);
    set(marker, { d: `M${x(at)} ${top}v${height}` });
    reading.textContent = `${reel.curveBy} ${at + 1}: ${format(heights[at])}`;
  };
}
