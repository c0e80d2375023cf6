/** What every page needs of the browser's tab: its language, what it kept through a reload, its clipboard and keys. */

const PREFIX = "descent-lab 1 "; // `web/lesson.js` writes under it

function kept() {
  try {
    const names = Object.keys(sessionStorage).filter((name) => name.startsWith(PREFIX));
    return Object.fromEntries(names.map((name) => [name.slice(PREFIX.length), JSON.parse(sessionStorage[name])]));
  } catch {
    return {}; // some embedded frames have no storage
  }
}

/** `navigator.clipboard` is absent on plain http, as in a classroom. @param {MouseEvent} click */
function copy({ target }) {
  const button = /** @type {Element} */ (target).closest(".dl-copy");
  const text = button?.previousElementSibling;
  if (!button || !text) return;
  getSelection()?.selectAllChildren(text);
  if (document.execCommand("copy")) button.textContent = button.getAttribute("data-done");
}

/** In a practice question, Enter moves on to an empty box, or else checks the answer. @param {KeyboardEvent} press */
function check({ key, target, isComposing }) {
  const blanks = /** @type {Element} */ (target).closest(".st-key-practice_blanks");
  if (key !== "Enter" || isComposing || !blanks) return;
  const empty = [...blanks.querySelectorAll("input")].find((box) => box.type === "text" && !box.value);
  const button = /** @type {HTMLElement} */ (document.querySelector(".st-key-practice_check button"));
  if (empty && empty !== target) empty.focus();
  else setTimeout(() => button.click()); // after Streamlit has taken the typed text
}

/** An embedded lesson's link to itself, which is set as it is used. @param {Event} use */
function aim({ target }) {
  const link = /** @type {Element} */ (target).closest?.(".dl-new-tab");
  if (link) link.setAttribute("href", `${location.pathname}${location.search.replace(/(?<=[?&])embed=\w*&?/, "")}`);
}

/** Browsers keep a frame in another site's page from the cookie that an upload needs. */
function inAnotherSite() {
  try {
    return top?.location.hostname !== location.hostname;
  } catch {
    return true;
  }
}

/** @param {any} component */
export default function greet({ parentElement: host, data, setTriggerValue }) {
  document.documentElement.lang = data.language;
  document.documentElement.toggleAttribute("data-in-another-site", inAnotherSite());
  document.addEventListener("click", copy);
  for (const use of ["pointerdown", "click"]) document.addEventListener(use, aim, true);
  document.addEventListener("keydown", check, true);
  clearInterval(host.greeting);
  if (!data.hello) return;
  // The answer brings the rest of the page, so the picture goes first. A greeting that is lost is said again.
  let [waited, due] = [0, 3000];
  host.greeting = setInterval(() => {
    waited += 50;
    if (!host.isConnected) return clearInterval(host.greeting);
    if (due === 3000 && document.querySelector(".dl-player, .st-key-no_picture")) due = waited + 50;
    if (waited < due) return;
    due = waited + 3001;
    setTriggerValue("hello", kept());
  }, 50);
}
