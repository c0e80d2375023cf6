/** While its server is away, Streamlit locks the page behind a dialog. The player needs no server, so unlock it. */

const AWAY = ".stApp:not([data-test-connection-state=CONNECTED])";
const root = /** @type {HTMLElement} */ (document.getElementById("root"));

const unlock = () => root.inert && document.querySelector(AWAY) && root.removeAttribute("inert");
new MutationObserver(unlock).observe(root, { attributeFilter: ["inert"] });
