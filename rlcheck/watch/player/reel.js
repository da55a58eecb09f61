// A film from film.py, unpacked, which can be wound to any frame.

const ARRAYS = { i4: Int32Array, f4: Float32Array, f8: Float64Array };

async function unpack([kind, text]) {
  const bytes = Uint8Array.from(atob(text), letter => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new ARRAYS[kind](await new Response(stream).arrayBuffer());
}

/** How many of the sorted numbers are at most the limit. */
function countUpTo(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

class Reel {
  static async load(film) {
    const reel = Object.assign(new Reel(), film);
    for (const [name, column] of Object.entries(film.columns)) reel[name] = await unpack(column);
    reel.index();
    return reel;
  }

  index() {
    this.length = this.actions.length;
    this.ends = new Int32Array(this.length); // how many changes have been made by each frame
    this.known = new Int32Array(this.length); // the latest frame at which the tables are known
    for (let frame = 0, made = 0, known = -1; frame < this.length; frame++) {
      if (this.counts[frame] >= 0) [made, known] = [made + this.counts[frame], frame];
      this.ends[frame] = made;
      this.known[frame] = known;
    }
    this.now = this.first.slice();
    this.undone = new Float64Array(this.values.length); // what each change replaced
    this.entries.forEach((entry, change) => {
      this.undone[change] = this.now[entry];
      this.now[entry] = this.values[change];
    });
    this.made = this.entries.length;

    let offset = 0;
    this.tables = this.shapes.map(([name, shape]) => {
      const size = shape.reduce((product, length) => product * length, 1);
      const table = { name, shape, size, offset, ...this.scaleOf(offset, size) };
      offset += size;
      return table;
    });
  }

  /** Colours and bars keep one scale throughout. It suits the end, unless the values fade by then. */
  scaleOf(offset, size) {
    const sorted = values => values.map(Math.abs).filter(each => each > 0 && each < Infinity).sort();
    const own = change => this.entries[change] >= offset && this.entries[change] < offset + size;
    const every = Math.ceil(this.values.length / 5000);
    const atEnd = sorted(this.now.slice(offset, offset + size));
    const onTheWay = sorted(this.values.filter((_, change) => change % every === 0 && own(change)));
    const typical = Math.max(...[atEnd, onTheWay].map(sizes => sizes[sizes.length >> 1] ?? 0)) || 1;
    return { typical, largest: Math.max(atEnd.at(-1) ?? 0, typical) };
  }

  wind(frame) {
    const { now, entries } = this;
    while (this.made < this.ends[frame]) now[entries[this.made]] = this.values[this.made++];
    while (this.made > this.ends[frame]) now[entries[--this.made]] = this.undone[this.made];
    this.frame = frame;
    this.blank = this.known[frame] < 0;
    this.episode = countUpTo(this.starts, frame) - 1;
    this.changed = new Map(); // entry -> its value before this step
    for (let change = this.ends[frame - 1] ?? 0; change < this.made; change++) {
      if (now[entries[change]] !== this.undone[change]) this.changed.set(entries[change], this.undone[change]);
    }
    this.differing = new Set();
  }

  /** A state's number, or its coordinates. */
  place(frame = this.frame) {
    const width = this.places.length / this.length;
    return width === 1 ? this.places[frame] : this.places.subarray(frame * width, (frame + 1) * width);
  }

  /** The last few places of this episode, oldest first. */
  trail(most) {
    const first = Math.max(this.starts[this.episode], this.frame - most);
    return Array.from({ length: this.frame - first + 1 }, (_, step) => this.place(first + step));
  }

  stepAt(frame) {
    const episode = countUpTo(this.starts, frame) - 1;
    // Only a planner's first sweep opens with a frame in which nothing has happened.
    return frame - this.starts[episode] + (episode > 0 && this.place(frame) === -1);
  }

  episodeEnd(episode) {
    return (this.starts[episode + 1] ?? this.length) - 1;
  }

  /** What a table has an entry for: each "arm", "state" or "pair", or else it is "plain". */
  kindOf({ shape }) {
    const { kind, states, actions } = this.world;
    if (kind === "bandit" && shape.length === 1 && shape[0] === actions.length) return "arm";
    if (kind === "bandit" || shape[0] !== states.length) return "plain";
    return shape.length === 1 ? "state" : shape.length === 2 && shape[1] === actions.length ? "pair" : "plain";
  }

  nameOf(entry) {
    const table = this.tables.findLast(each => each.offset <= entry);
    const { states, actions } = this.world;
    const names = { arm: [actions], state: [states], pair: [states, actions] }[this.kindOf(table)] ?? [];
    let rest = entry - table.offset;
    const indices = table.shape.reduceRight((found, length, axis) => {
      const index = rest % length;
      rest = (rest - index) / length;
      return [names[axis]?.[index] ?? index, ...found];
    }, []);
    return indices.length ? `${table.name}[${indices.join(", ")}]` : table.name;
  }
}
