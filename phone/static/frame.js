// The frame that shows the pages. The address names its page after a #, which every static host can serve.

export const PAGES = new URL("app/", document.baseURI).href;

// It is written in index.html, since a frame that a script made would lose its history with a reload.
const frame = document.querySelector("iframe");
const shown = () => frame.contentWindow.location.href;
let formsAnswer; // a page that cannot be asked for again by its address

export const notePosted = (address) => (formsAnswer = address);

function wanted() {
  const address = new URL(PAGES + location.hash.slice(1)).href;
  return address.startsWith(PAGES) ? address : PAGES;
}

function showAddress() {
  const place = shown().slice(PAGES.length).split("#")[0];
  if (shown().startsWith(PAGES) && shown() !== formsAnswer) history.replaceState(null, "", place ? `#${place}` : location.pathname);
}

export function showPages(onPage) {
  frame.addEventListener("load", () => {
    const page = frame.contentDocument;
    if (!page || !shown().startsWith(PAGES)) return;
    showAddress();
    // A search and a choice of routes change their page's address.
    for (const name of ["click", "change"]) frame.contentWindow.addEventListener(name, showAddress);
    // The next page is to be seen, and so reloaded, well before its pictures have come.
    frame.contentWindow.addEventListener("pagehide", () => setTimeout(showAddress));
    const showTitle = () => (document.title = page.title);
    new MutationObserver(showTitle).observe(page.head, { childList: true, subtree: true });
    showTitle();
    onPage(page);
    frame.contentWindow.focus();
  });
  const showWanted = () => frame.contentWindow.location.replace(wanted());
  addEventListener("hashchange", () => shown() === wanted() || showWanted());
  showWanted();
}
