// What every picture is made of: coloured cells, arrows and the agent.

function add(parent, tag, attributes = {}, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  node.textContent = text;
  return parent.appendChild(set(node, attributes));
}

function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function format(value, digits = 3) {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "∞").replace("-", "−");
  const size = Math.abs(value);
  const tiny = size > 0 && size < (digits > 3 ? 1e-5 : 5e-4);
  const rounded = digits <= 3 && size < 1 ? value.toFixed(3) : size >= 10 ** digits ? value.toFixed(0) : value.toPrecision(digits);
  const text = tiny || size >= 10 ** (digits + 2) ? value.toExponential(digits > 3 ? digits - 1 : 0) : String(Number(rounded));
  return text.replace("e+", "e").replaceAll("-", "−");
}

function colour(value, typical) {
  if (!Number.isFinite(value)) return "#ffb3b3";
  const strength = Math.abs(value) / (Math.abs(value) + typical);
  return value ? `hsl(${value < 0 ? 28 : 218} 80% ${97 - 36 * strength}%)` : "#f6f7f9";
}

const box = (x, y, width, height) => `M${x} ${y}h${width}v${height}h${-width}z`;
const through = points => points.map(([x, y], at) => `${at ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
const range = (length, start = 0) => Array.from({ length }, (_, at) => start + at);
const isPolicy = table => /^(pi|π)/.test(table.name);

function arrow(x, y, [down, right], length) {
  if (!down && !right) return `M${x - 1} ${y}h2`;
  const [dx, dy] = [right, down].map(each => each / Math.hypot(down, right));
  const [tipX, tipY] = [x + dx * length, y + dy * length];
  const barb = side => `${tipX - 4 * dx + 3 * side * dy} ${tipY - 4 * dy - 3 * side * dx}`;
  return `M${x} ${y}L${tipX} ${tipY}M${barb(1)}L${tipX} ${tipY}L${barb(-1)}`;
}

class Picture {
  constructor(parent, reel, title, width) {
    this.holder = parent.appendChild(Object.assign(document.createElement("div"), { className: "picture" }));
    this.holder.style.flex = `0 1 ${Math.max(width * 1.25, 110)}px`;
    if (title) this.holder.appendChild(document.createElement("h3")).textContent = title;
    this.svg = add(this.holder, "svg", { role: "img", "aria-label": title || "The world and its tables" });
    [this.back, this.front] = [add(this.svg, "g"), add(this.svg, "g")];
    Object.assign(this, { reel, width, painters: [] });
  }

  /** On a phone it scrolls sideways, rather than shrink until the numbers cannot be read. */
  finish(height) {
    set(this.svg, { viewBox: `-2 -2 ${this.width + 4} ${height + 4}` });
    Object.assign(this.svg.style, { maxWidth: `${this.width * 1.25}px`, minWidth: `${this.width * 0.7}px` });
    new ResizeObserver(() => {
      this.scrolls = this.holder.scrollWidth > this.holder.clientWidth; // and then follows the agent
      this.paint();
    }).observe(this.holder);
    return this;
  }

  paint() {
    for (const painter of this.painters) painter();
  }

  label(x, y, text, style = "") {
    return add(this.front, "text", { x, y, class: `label ${style}` }, text);
  }

  /** A coloured shape with a number: the largest of these entries, which is usually just one. */
  cell(table, entries, d, x, y, style = "") {
    const { reel } = this;
    const shape = add(this.back, "path", { d, class: "cell" });
    const tip = add(shape, "title");
    const outline = add(this.front, "path", { d });
    const name = entries.length > 1 ? `best of ${reel.nameOf(entries[0]).replace(/, [^,]*$/, "]")}` : reel.nameOf(entries[0]);
    const number = add(this.front, "text", { x, y, class: style, "data-entry": name });
    let shown, marked;
    this.painters.push(() => {
      const value = reel.blank ? null : Math.max(...entries.map(entry => reel.now[entry]));
      if (!Object.is(value, shown)) {
        shown = value;
        number.textContent = reel.blank ? "" : format(value);
        tip.textContent = reel.blank ? name : `${name} = ${format(value, 6)}`;
        shape.setAttribute("fill", colour(value ?? 0, table.typical));
      }
      const among = marks => entries.some(entry => marks.has(entry));
      const mark = among(reel.differing) ? "differs" : among(reel.changed) ? "changed" : "";
      if (mark !== marked) outline.setAttribute("class", `outline ${(marked = mark)}`);
    });
  }

  /** The entries of a state's legal actions. */
  row(table, state) {
    const count = this.reel.world.legal?.[state] ?? table.shape[1];
    return range(count, table.offset + state * table.shape[1]);
  }

  /** Arrows for the best or likeliest actions, unless the values say nothing yet. */
  arrows(table, state, x, y, length) {
    const { reel } = this;
    const entries = this.row(table, state);
    const path = add(this.front, "path", { class: "arrows", "data-state": state });
    let shown;
    this.painters.push(() => {
      const best = Math.max(...entries.map(entry => reel.now[entry]));
      let actions = range(entries.length).filter(action => reel.now[entries[action]] >= best - 1e-12);
      if (reel.blank || (actions.length === entries.length && !(isPolicy(table) && best))) actions = [];
      if (String(actions) === shown) return;
      shown = String(actions);
      const moves = actions.map(action => reel.world.moves[action]).filter(Boolean);
      set(path, { d: moves.map(move => arrow(x, y, move, length)).join(""), "data-actions": shown });
    });
  }

  /** `locate` gives the point for a place, or nothing where there is no agent. */
  agent(locate, radius, steps = 0) {
    const trail = add(this.front, "path", { class: "trail" });
    const ring = add(this.front, "circle", { r: radius, class: radius < 10 ? "agent solid" : "agent" });
    this.painters.push(() => {
      const points = this.reel.trail(steps).map(place => locate(place)).filter(Boolean);
      const [cx, cy] = points.at(-1) ?? [0, 0];
      set(ring, { cx, cy, visibility: points.length ? "visible" : "hidden", "data-place": this.reel.place() });
      set(trail, { d: through(points) });
      if (this.scrolls) this.holder.scrollLeft = cx / this.width * this.holder.scrollWidth - this.holder.clientWidth / 2;
    });
  }
}
