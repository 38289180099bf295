// Every page works without this script. It only saves reloads and clicks.

const refreshEvery = 1000;
const patience = 10000;

// morph changes only what differs, so that focus, selection and transitions survive a refresh.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName || old.nodeType !== Node.ELEMENT_NODE) return old.replaceWith(fresh);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  const children = [...old.childNodes];
  const wanted = [...fresh.childNodes];
  wanted.forEach((child, i) => (children[i] ? morph(children[i], child) : old.append(child)));
  children.slice(wanted.length).forEach((child) => child.remove());
}

async function load(address) {
  const response = await fetch(address, { signal: AbortSignal.timeout(patience) });
  if (response.redirected) location.reload(); // the session has ended
  if (response.redirected || !response.ok) throw new Error(`cannot load ${address}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

async function refresh(part) {
  morph(part, (await load(part.dataset.live)).getElementById(part.id));
}

async function keepFresh(part) {
  const pulse = document.getElementById("pulse");
  const pause = document.getElementById("pause");
  const say = (state) => {
    if (pulse && pulse.dataset.state !== state) pulse.textContent = pulse.dataset.state = state;
  };
  let paused = false;
  if (pause) {
    pause.hidden = false;
    pause.onclick = () => {
      paused = !paused;
      pause.textContent = paused ? "Resume" : "Pause";
      say(paused ? "Paused" : "Live");
    };
  }
  say("Live");
  while (part.dataset.live) {
    await new Promise((wake) => setTimeout(wake, refreshEvery));
    if (paused || document.hidden) continue;
    const state = await refresh(part).then(() => "Live", () => "Reconnecting");
    if (!paused) say(state);
  }
}

document.querySelectorAll("[data-live]").forEach(keepFresh);

// One request searches only a part of a large catalog, so this goes on until the page is full.
async function finishSearch() {
  const more = () => document.querySelector("[data-wanted]");
  const found = document.getElementById("found");
  for (let wanted = more()?.dataset.wanted; wanted > 0 && more(); ) {
    const page = await load(more().href);
    const rows = page.querySelectorAll("#found > tr");
    wanted -= rows.length;
    found.append(...rows);
    page.querySelector("#rest .first")?.remove();
    if (found.rows.length) page.querySelector("#rest .empty")?.remove();
    document.getElementById("rest").replaceWith(page.getElementById("rest"));
  }
}

finishSearch().catch(() => {}); // its link is still there

// The server acts once however often a form arrives. Waiting for the first answer keeps what only it shows.
const sentAt = new WeakMap();
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.timeStamp - sentAt.get(event.target) < patience) return event.preventDefault();
  sentAt.set(event.target, event.timeStamp);
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

// A notice belongs to the action, not to a reload or a copied address.
const address = new URL(location);
if (address.searchParams.has("done")) {
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
}
