// The controls, and the words under them.

const MOST_LISTED = 7;
const byId = id => document.getElementById(id);
const takes = JSON.parse(byId("data").textContent);
let take, reels, reel, pictures, moveMarker; // `reel` is the student's, which comes last
let playing = false;

async function open(number) {
  const loaded = await Promise.all(takes[number].films.map(Reel.load));
  [take, reels, reel] = [takes[number], loaded, loaded.at(-1)];
  play(false);
  [...byId("tabs").children].forEach((tab, at) => tab.setAttribute("aria-pressed", at === number));
  byId("caption").textContent = take.caption;
  for (const id of ["diagnosis", "problem"]) Object.assign(byId(id), { textContent: take[id], hidden: !take[id] });
  reel.tables.forEach((table, at) => {
    const { typical, largest } = reels[0].tables[at] ?? table; // one scale for both sides
    Object.assign(table, { typical, largest });
  });
  byId("stage").replaceChildren();
  pictures = reels.flatMap(each => {
    const side = byId("stage").appendChild(document.createElement("section"));
    if (each.label) side.appendChild(document.createElement("h2")).textContent = side.ariaLabel = each.label;
    return picturesOf(side, each);
  });
  byId("unit").textContent = reel.words[0];
  byId("by").textContent = reel.words[0].toLowerCase();
  byId("episodes").textContent = `of ${(byId("episode").max = reel.starts.length)}`;
  byId("scrub").max = reel.length - 1;
  byId("controls").hidden = reel.length < 2;
  byId("status").hidden = reel.length < 2 && !reel.notes.length;
  byId("jump").hidden = reel.starts.length < 2;
  byId("below").hidden = !reel.tables.length;
  byId("differs-key").hidden = reels.length < 2;
  byId("truth-key").hidden = !document.querySelector("svg .truth");
  byId("learning").hidden = !reel.curveFrames.length;
  byId("curve-name").textContent = reel.curveName;
  moveMarker = reel.curveFrames.length ? drawCurve(byId("curve"), reel, stopAt) : () => {};
  goTo(take.opensAt);
  document.body.dataset.scene = number;
}

function goTo(wanted) {
  const frame = Math.max(0, Math.min(wanted, reel.length - 1));
  for (const each of reels) each.wind(frame);
  if (reels.length > 1) compare(...reels);
  for (const picture of pictures) picture.paint();
  moveMarker(frame);
  byId("scrub").value = frame;
  byId("episode").value = reel.episode + 1;
  byId("status").textContent = status();
  list();
}

function compare(expected, yours) {
  const known = each => each.known[each.frame] === each.frame;
  if (!known(expected) || !known(yours) || String(expected.shapes) !== String(yours.shapes)) return;
  expected.now.forEach((value, entry) => {
    const near = Math.abs(value - yours.now[entry]) <= take.tolerance * Math.max(1, Math.abs(value));
    if (!near && value !== yours.now[entry]) expected.differing.add(entry);
  });
  yours.differing = expected.differing;
}

function status() {
  const { frame, world, words } = reel;
  const place = at => {
    const state = reel.place(at);
    if (typeof state !== "number") return `(${Array.from(state, each => format(each)).join(", ")})`;
    return String(world.states[state] ?? state).replace(/^\d+$/, "state $&");
  };
  const action = each => world.actions[each.actions[frame]] ?? each.actions[frame];
  const when = at => `${words[1]} ${reel.stepAt(at)}`;
  const reward = format(reel.rewards[frame]);
  const steps = `${when(frame)} of ${reel.stepAt(reel.episodeEnd(reel.episode))}`;
  let text = reel.starts.length > 1 ? `${words[0]} ${reel.episode + 1}, ${steps}` : steps[0].toUpperCase() + steps.slice(1);
  if (reel.notes[frame]) {
    text += `: ${reel.notes[frame]}`;
  } else if (reel.actions[frame] >= 0) {
    const instead = action(reels[0]) === action(reel) ? "" : ` (expected: ${action(reels[0])})`;
    text += world.kind === "bandit"
      ? `: arm ${action(reel)}${instead} paid ${reward}`
      : `: from ${place(frame - 1)}, action ${action(reel)}${instead}, reward ${reward}, to ${place(frame)}`;
  } else if (reel.place() !== -1 && world.kind !== "bandit") {
    text += `: at ${place(frame)}`;
  }
  const behind = frame - reel.known[frame];
  return `${text}.${behind && !reel.blank ? ` The numbers are those of ${behind} ${words[1]}${behind > 1 ? "s" : ""} ago.` : ""}`;
}

/** What differs from the expected numbers, or else what this step changed, with more digits. */
function list() {
  const [expected] = reels;
  const entries = [...(reel.differing.size ? reel.differing : reel.changed.keys())];
  const before = entry => (reel.differing.size ? expected.now[entry] : reel.changed.get(entry));
  const gap = entry => Math.abs(reel.now[entry] - before(entry));
  const lines = entries.sort((a, b) => gap(b) - gap(a)).slice(0, MOST_LISTED).map(entry => {
    const pair = digits => [before(entry), reel.now[entry]].map(value => format(value, digits));
    const [one, other] = reel.differing.size && pair(6)[0] === pair(6)[1] ? pair(12) : pair(6);
    return `${reel.nameOf(entry)}: ${reel.differing.size ? `expected ${one}, yours ${other}` : `${one} → ${other}`}`;
  });
  if (entries.length > MOST_LISTED) lines[MOST_LISTED - 1] = `and ${entries.length - MOST_LISTED + 1} more`;
  const since = reel.frame - (reel.known[reel.frame - 1] ?? reel.frame - 1);
  const changed = since > 1 && entries.length ? `Changed in the last ${since} ${reel.words[1]}s` : `Changed by this ${reel.words[1]}`;
  byId("listed").textContent = reel.differing.size ? "Where they differ" : changed;
  if (!lines.length) lines.push(reel.known[reel.frame] === reel.frame ? "Nothing" : "Not recorded");
  byId("changes").replaceChildren(...lines.map(textContent => Object.assign(document.createElement("li"), { textContent })));
}

function play(wanted) {
  cancelAnimationFrame(playing);
  byId("play").textContent = wanted ? "Pause" : "Play";
  playing = false;
  if (!wanted) return;
  if (reel.frame === reel.length - 1) goTo(0);
  let [last, owed] = [performance.now(), 0];
  const tick = now => {
    owed += Math.min(Math.max(now - last, 0), 250) / 1000 * byId("speed").value;
    last = now;
    if (owed >= 1) goTo(reel.frame + Math.floor(owed));
    owed %= 1;
    if (reel.frame === reel.length - 1) play(false);
    else playing = requestAnimationFrame(tick);
  };
  playing = requestAnimationFrame(tick);
}

function stopAt(frame) {
  play(false);
  goTo(frame);
}

function nextChange() {
  const made = reel.ends[reel.frame];
  stopAt(countUpTo(reel.ends, made));
}

const toEpisode = episode => stopAt(reel.starts[Math.max(0, episode)] ?? reel.length - 1);
const faster = by => (byId("speed").selectedIndex = Math.max(0, Math.min(byId("speed").selectedIndex + by, byId("speed").length - 1)));
const KEYS = {
  " ": () => play(!playing),
  ArrowRight: event => (event.shiftKey ? toEpisode(reel.episode + 1) : stopAt(reel.frame + 1)),
  ArrowLeft: event => (event.shiftKey ? toEpisode(countUpTo(reel.starts, reel.frame - 1) - 1) : stopAt(reel.frame - 1)),
  Home: () => stopAt(0),
  End: () => stopAt(reel.length - 1),
  c: nextChange,
  "+": () => faster(1),
  "-": () => faster(-1),
};

document.onkeydown = event => {
  const act = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  // Space presses a button that was reached with Tab, and the fields keep all their keys.
  const theirs = event.target.matches("#episode, #speed") || (event.key === " " && event.target.matches("button"));
  if (!act || !reel || theirs || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act(event);
};
document.onclick = event => {
  if (event.detail && event.target.matches("button")) event.target.blur(); // so that Space still plays
};
byId("play").onclick = () => play(!playing);
byId("back").onclick = () => stopAt(reel.frame - 1);
byId("forward").onclick = () => stopAt(reel.frame + 1);
byId("change").onclick = nextChange;
byId("scrub").oninput = event => stopAt(event.target.valueAsNumber);
byId("episode").onfocus = () => play(false);
byId("episode").onchange = event => toEpisode(Math.round(event.target.valueAsNumber || 1) - 1);
takes.forEach(({ title }, number) => {
  const tab = byId("tabs").appendChild(document.createElement("button"));
  Object.assign(tab, { textContent: title, onclick: () => open(number) });
});
// In a notebook the page is in a frame, which should be just as high as it is.
new ResizeObserver(() => {
  if (window.frameElement) window.frameElement.style.height = `${document.body.offsetHeight + 4}px`;
}).observe(document.body);
await open(0);
