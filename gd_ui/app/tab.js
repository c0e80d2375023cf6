/** What every page needs of the browser's tab: its language, what it has kept through a reload, and its clipboard. */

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

/** @param {any} component */
export default function greet({ parentElement: host, data, setTriggerValue }) {
  document.documentElement.lang = data.language;
  document.addEventListener("click", copy);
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
