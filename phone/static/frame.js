// The frame that shows the pages. The address names its page after a #, which every static host can serve.

export const PAGES = new URL("app/", document.baseURI).href;

function wanted() {
  const address = new URL(PAGES + location.hash.slice(1)).href;
  return address.startsWith(PAGES) ? address : PAGES;
}

export function showPages(onPage) {
  const frame = Object.assign(document.createElement("iframe"), { title: "SteamRollers", src: wanted() });
  const shown = () => frame.contentWindow.location.href;
  frame.addEventListener("load", () => {
    const page = frame.contentDocument;
    if (!page || !shown().startsWith(PAGES)) return;
    const place = shown().slice(PAGES.length).split("#")[0];
    history.replaceState(null, "", place ? `#${place}` : location.pathname);
    const showTitle = () => (document.title = page.title);
    new MutationObserver(showTitle).observe(page.head, { childList: true, subtree: true });
    showTitle();
    onPage(page);
    frame.contentWindow.focus();
  });
  // An address that was typed, or Back to a page from before a reload.
  addEventListener("hashchange", () => shown() === wanted() || frame.contentWindow.location.replace(wanted()));
  document.body.append(frame);
}
