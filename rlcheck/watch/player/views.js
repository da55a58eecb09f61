// Pictures of a reel's world and tables. Each is built once, and repainted at every frame.

const LONGEST_ROW = 30; // more states than this are drawn as a line
const MOST_PLAIN_CELLS = 240;

function gridPicture(parent, reel, table, policy) {
  const { shape: [rows, columns], moves, terminal, walls = [], cliff = [], wind = [], start = [], axes } = reel.world;
  const pairs = table && reel.kindOf(table) === "pair";
  const quarters = pairs && !axes && new Set(moves.map(String)).size === 4 && moves.every(([a, b]) => a * a + b * b === 1);
  const [wide, high, left] = quarters ? [84, 66, 0] : axes ? [46, 34, 50] : [60, 48, 0];
  const picture = new Picture(parent, reel, table && !quarters && pairs ? `${table.name}, for the best action` : table?.name, left + columns * wide);
  const centre = state => [left + (state % columns + 0.5) * wide, (Math.floor(state / columns) + 0.5) * high];

  for (const state of range(rows * columns)) {
    const [x, y] = centre(state);
    const d = box(x - wide / 2, y - high / 2, wide, high);
    const special = walls.includes(state) ? "wall" : cliff.includes(state) ? "cliff" : terminal.includes(state) ? "end" : "";
    if (special) {
      add(picture.back, "path", { d, class: special });
      if (special !== "wall") picture.label(x, y, special);
    } else if (quarters) {
      picture.row(table, state).forEach((entry, action) => {
        const [down, right] = moves[action];
        const corner = side => `L${x + (right || side) * wide / 2} ${y + (down || side) * high / 2}`;
        picture.cell(table, [entry], `M${x} ${y}${corner(1)}${corner(-1)}z`, x + right * 25, y + down * 24, "tiny");
      });
    } else if (table) {
      const entries = pairs ? picture.row(table, state) : [table.offset + state];
      picture.cell(table, entries, d, x, y + (pairs || policy ? high * 0.3 : 0), axes ? "small" : "");
    }
    const guide = policy ?? (pairs && table);
    if (guide && !special) picture.arrows(guide, state, x, quarters ? y : y - high * 0.15, quarters ? 6 : high / 4);
    if (!axes) add(picture.back, "path", { d, class: "border" });
    if (start.length === 1 && start[0] === state) picture.label(x - wide / 2 + 2, y - high / 2 + 7, "S", "left");
  }
  const shutters = add(picture.front, "path", { class: "wall" });
  picture.painters.push(() => {
    const [, closed = []] = reel.closed.findLast(([frame]) => frame <= reel.frame) ?? [];
    set(shutters, { d: closed.map(centre).map(([x, y]) => box(x - wide / 2, y - high / 2, wide, high)).join("") });
  });
  wind.forEach((strength, column) => picture.label(centre(column)[0], rows * high + 12, strength ? `wind ↑${strength}` : ""));
  if (!axes) {
    picture.agent(state => state >= 0 && centre(state), 13, 25);
    return picture.finish(rows * high + (wind.length ? 22 : 0));
  }
  const [across, up] = axes;
  const share = (value, { low, high }) => (value - low) / (high - low);
  picture.label(left, rows * high + 12, format(across.low), "left");
  picture.label(left + columns * wide / 2, rows * high + 12, across.name);
  picture.label(picture.width, rows * high + 12, format(across.high), "right");
  [format(up.high), up.name, format(up.low)].forEach((text, at) => picture.label(left - 4, 8 + at * (rows * high - 16) / 2, text, "right"));
  picture.agent(([x, y]) => [left + share(x, across) * columns * wide, (1 - share(y, up)) * rows * high], 6, 120);
  return picture.finish(rows * high + 22);
}

/** A continuous world seen from the side. Its first coordinate runs along the ground. */
function groundPicture(parent, reel) {
  const { ground, axes: [{ low, high }], shape: [, columns] } = reel.world;
  const [left, width, height] = [50, columns * 46, 100];
  const picture = new Picture(parent, reel, "", left + width);
  const [bottom, top] = [Math.min(...ground), Math.max(...ground)];
  const point = at => {
    const before = Math.max(0, Math.min(Math.floor(at), ground.length - 2));
    const level = ground[before] + (at - before) * (ground[before + 1] - ground[before]);
    return [left + at / (ground.length - 1) * width, 16 + (top - level) / (top - bottom) * (height - 20)];
  };
  add(picture.back, "path", { d: `${through(range(ground.length).map(point))}V${height}H${left}z`, class: "cliff" });
  picture.agent(([x]) => point((x - low) / (high - low) * (ground.length - 1)).map((each, axis) => each - 7 * axis), 8);
  return picture.finish(height);
}

/** A column for each state, or for each arm of a bandit, with a row of numbers for each table. */
function rowPicture(parent, reel, tables) {
  const { kind, states, actions, means, moves } = reel.world;
  const bandit = kind === "bandit";
  const [names, terminal] = bandit ? [actions, []] : [states, reel.world.terminal];
  const [left, wide, high] = [84, names.length > 12 ? 44 : 62, 24];
  const picture = new Picture(parent, reel, "", left + names.length * wide);
  const x = column => left + (column + 0.5) * wide;
  const inner = range(names.length).filter(column => reel.label || !terminal.includes(column));
  const half = name => Math.min(wide / 2 - 2, Math.max(15, 4 + 3.2 * name.length));
  let y = 0;

  if (tables[0]?.shape.length === 1) y = bars(picture, tables[0], inner, x, bandit ? means ?? [] : reel.truth);
  names.forEach((name, column) => {
    if (terminal.includes(column)) add(picture.back, "path", { d: box(x(column) - 15, y + 5, 30, 30), class: "end" });
    else add(picture.back, "rect", { x: x(column) - half(name), y: y + 5, width: 2 * half(name), height: 30, rx: 15, class: "node" });
    add(picture.front, "text", { x: x(column), y: y + 20, class: name.length > 3 ? "small" : "" }, terminal.includes(column) && name.length > 3 ? "end" : name);
  });
  const middle = y + 20;
  picture.label(left - 8, middle, bandit ? "arm" : "state", "right");
  picture.agent(state => (state = bandit ? reel.actions[reel.frame] : state) >= 0 && [x(state), middle + 19], 7);
  y += 50;

  const line = (title, each) => {
    picture.label(left - 8, y + high / 2, title, "right");
    for (const column of inner) each(column, box(x(column) - wide / 2, y, wide, high), x(column), y + high / 2);
    y += high;
  };
  for (const table of tables) {
    if (table.shape.length === 1) {
      line(table.name, (column, ...where) => picture.cell(table, [table.offset + column], ...where));
      if (table === tables[0] && !reel.label) line("change", (column, ...where) => change(picture, table, column, ...where));
    } else {
      actions.forEach((name, action) => line(`${table.name}[·, ${name}]`, (state, ...where) => {
        if (action in picture.row(table, state)) picture.cell(table, [picture.row(table, state)[action]], ...where);
      }));
      if (moves.some(Boolean)) line(isPolicy(table) ? "likeliest" : "best", (state, d, ...at) => picture.arrows(table, state, ...at, 13));
    }
    y += 6;
  }
  return picture.finish(y);
}

function bars(picture, table, columns, x, truth) {
  const { reel } = picture;
  const own = (_, change) => reel.entries[change] >= table.offset && reel.entries[change] < table.offset + table.size;
  const dips = [reel.first.slice(table.offset, table.offset + table.size), reel.values.filter(own), truth].some(all => all.some(each => each < 0));
  const most = 1.15 * Math.max(table.largest, ...Array.from(truth, Math.abs));
  const [zero, reach] = dips ? [60, 60] : [90, 90];
  const rise = value => reach * Math.max(-1, Math.min(1, value / most || 0));
  add(picture.back, "path", { d: `M${x(-0.5)} ${zero}H${picture.width}`, class: "axis" });
  for (const column of columns) {
    const bar = add(picture.back, "path");
    if (truth.length) add(picture.front, "path", { d: `M${x(column) - 16} ${zero - rise(truth[column])}h32`, class: "truth" });
    picture.painters.push(() => {
      const value = reel.blank ? 0 : reel.now[table.offset + column];
      set(bar, { d: box(x(column) - 11, zero, 22, -rise(value)), class: value < 0 ? "bar negative" : "bar" });
    });
  }
  return dips ? 120 : 92;
}

/** How much this step moved an entry, shaded against its largest move. That shows a trace fading. */
function change(picture, table, column, d, x, y) {
  const { reel } = picture;
  const moved = entry => (reel.changed.has(entry) ? reel.now[entry] - reel.changed.get(entry) : 0);
  const shape = add(picture.back, "path", { d, fill: "var(--changed)", class: "cell" });
  const number = add(picture.front, "text", { x, y, class: "small" });
  picture.painters.push(() => {
    const by = moved(table.offset + column);
    const most = Math.max(...range(table.size, table.offset).map(entry => Math.abs(moved(entry))));
    set(shape, { "fill-opacity": 0.6 * Math.abs(by) / most || 0 });
    number.textContent = by ? (by > 0 ? "+" : "") + format(by) : "";
  });
}

/** Too many states for a number each: their values as a line. */
function linePicture(parent, reel, table) {
  const { states, terminal } = reel.world;
  const [left, width, height] = [50, 760, 190];
  const picture = new Picture(parent, reel, table?.name, left + width);
  const inner = range(states.length).filter(state => !terminal.includes(state));
  const most = 1.15 * Math.max(table?.largest ?? 1, ...Array.from(reel.truth, Math.abs));
  const point = (state, value) => [left + state / (states.length - 1) * width, height / 2 * (1 - Math.max(-1, Math.min(1, value / most || 0)))];
  add(picture.back, "path", { d: `M${left} 0V${height}M${left} ${height / 2}h${width}`, class: "axis" });
  [most, 0, -most].forEach((value, at) => picture.label(left - 4, 6 + at * (height - 12) / 2, format(value), "right"));
  picture.label(left, height + 10, states[0], "left");
  picture.label(left + width, height + 10, states.at(-1), "right");
  if (table?.shape.length === 1 && reel.truth.length === states.length) {
    add(picture.back, "path", { d: through(inner.map(state => point(state, reel.truth[state]))), class: "truth" });
  }
  const path = add(picture.back, "path", { class: "line" });
  const value = state => Math.max(...(table.shape.length > 1 ? picture.row(table, state) : [table.offset + state]).map(entry => reel.now[entry]));
  if (table) picture.painters.push(() => set(path, { d: reel.blank ? "" : through(inner.map(state => point(state, value(state)))) }));
  picture.agent(state => state >= 0 && point(state, 0), 7);
  return picture.finish(height + 20);
}

/** A table that is not laid over the world, such as weights or a single result. */
function plainPicture(parent, reel, table) {
  const columns = Math.max(1, Math.min(table.shape.at(-1) ?? 1, reel.label ? 8 : 16));
  const count = Math.min(table.size, MOST_PLAIN_CELLS);
  const title = count < table.size ? `${table.name}, the first ${count} of ${table.size} entries` : table.name;
  const left = count > columns ? 58 : 0;
  const picture = new Picture(parent, reel, title, left + columns * 58);
  for (const at of range(count)) {
    const [x, y] = [left + at % columns * 58, Math.floor(at / columns) * 26];
    const place = reel.nameOf(table.offset + at).slice(table.name.length);
    if (left && at % columns === 0) picture.label(left - 6, y + 13, place.replace(/, 0]$/, "]"), "right");
    picture.cell(table, [table.offset + at], box(x, y, 58, 26), x + 29, y + 13);
  }
  return picture.finish(Math.ceil(count / columns) * 26);
}

function picturesOf(parent, reel) {
  const { kind, states, ground } = reel.world;
  const placed = reel.tables.filter(table => reel.kindOf(table) !== "plain");
  const pictures = ground ? [groundPicture(parent, reel)] : [];
  const orBare = tables => (tables.length ? tables : [undefined]);
  if (kind === "grid") {
    const policy = placed.find(table => isPolicy(table) && reel.kindOf(table) === "pair");
    pictures.push(...orBare(placed.filter(table => table !== policy)).map(table => gridPicture(parent, reel, table, policy)));
  } else if (states.length > LONGEST_ROW) {
    pictures.push(...orBare(placed).map(table => linePicture(parent, reel, table)));
  } else if (kind !== "none") {
    const apart = placed.length > 1 && reel.world.actions.length > 4 && kind !== "bandit"; // or it would be very tall
    pictures.push(...(apart ? placed.map(table => [table]) : [placed]).map(tables => rowPicture(parent, reel, tables)));
  }
  return [...pictures, ...reel.tables.filter(table => !placed.includes(table)).map(table => plainPicture(parent, reel, table))];
}
