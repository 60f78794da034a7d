// The URL holds all state. Links and forms change it without reloading the page, and Dash renders
// the page for the new URL.
(() => {
  let shown = null; // the URL of the page that is displayed
  let preparing = null; // the URL whose slow panels have been requested
  let arrival = null; // where to scroll and put the focus after the next render
  let checking = false; // whether the server has been asked if it still runs

  const prefix = document.documentElement.dataset.prefix;
  const here = () => location.pathname + location.search;
  if (location.pathname === prefix) history.replaceState(null, "", `${prefix}/${location.search}`);

  function go(url, focus) {
    const isSame = url.pathname + url.search === here();
    arrival = { isNewPage: url.pathname !== location.pathname, panel: url.hash.slice(1), focus };
    if (isSame) return arrive();
    history.pushState(null, "", url.pathname + url.search);
    dispatchEvent(new PopStateEvent("popstate"));
  }

  function arrive() {
    const main = document.getElementById("main");
    document.title = `${main.querySelector("h1").textContent} · sigmart`;
    if (!arrival) return;
    const { isNewPage, panel, focus } = arrival;
    arrival = null;
    const target = panel && main.querySelector(`[data-panel="${CSS.escape(panel)}"]`);
    if (isNewPage) scrollTo(0, 0);
    if (target && target.getBoundingClientRect().top > innerHeight * 0.75) {
      scrollBy({ top: target.getBoundingClientRect().top - innerHeight * 0.45 });
    }
    // Rendering replaced the focused element, so restore the focus.
    const kept = !isNewPage && (target || document.getElementById(focus.id) || main.querySelector(`[data-panel="${focus.panel}"]`));
    if (kept && kept.tabIndex < 0) kept.tabIndex = -1;
    (kept || main).focus({ preventScroll: true });
  }

  function focusOf(element) {
    return { id: element.id, panel: element.closest("[data-panel]")?.dataset.panel };
  }

  function submit(form, changed) {
    const url = new URL(form.getAttribute("action") ?? here(), location.origin);
    for (const [key, value] of new FormData(form)) {
      if (value.trim()) url.searchParams.set(key, value);
      else url.searchParams.delete(key);
    }
    const resets = changed?.dataset.resets.split(" ") ?? [];
    // The page's own controls choose other rows, to which a search in the old ones does not apply.
    const stale = form.matches(".controls") ? /\.(page|find)$/ : /\.page$/;
    for (const key of [...url.searchParams.keys()]) {
      if (stale.test(key) || resets.includes(key)) url.searchParams.delete(key);
    }
    go(url, focusOf(document.activeElement));
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']:not([download])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(new URL(link.href), focusOf(link));
  });
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(event.target);
  });
  document.addEventListener("change", (event) => {
    if (event.target.matches("form select")) submit(event.target.form, event.target);
  });
  // The cross in a search box empties it without submitting the form.
  for (const type of ["input", "search", "change"]) {
    document.addEventListener(type, ({ target, inputType }) => {
      if (!target.matches("form input") || target.value || inputType) return;
      const isApplied = new URLSearchParams(location.search).has(target.name);
      if (isApplied && !target.form.hasAttribute("action")) submit(target.form);
    });
  }
  document.addEventListener("keydown", (event) => {
    const isRun = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (isRun && event.target.matches("form textarea")) submit(event.target.form);
  });

  // Without the server, the rows on screen would seem to belong to the new address.
  async function isAnswered(path) {
    const isUp = await fetch(prefix + path, { cache: "no-store" }).then((reply) => reply.ok, () => false);
    document.getElementById("offline").hidden = isUp;
    document.body.classList.toggle("offline", !isUp);
    return isUp;
  }

  // Dash does not report a failed request, so ask while a page is overdue.
  async function checkServer() {
    if (checking) return;
    checking = true;
    do await new Promise((resume) => setTimeout(resume, 1000));
    while (document.body.getAttribute("aria-busy") === "true" && (await isAnswered("/assets/icon.svg")));
    checking = false;
  }

  // This uses fetch, because a slow Dash callback could overwrite a page that was opened later.
  async function prepare(address) {
    preparing = address;
    const isPrepared = await isAnswered(`/prepare?${new URLSearchParams({ address })}`);
    if (!isPrepared || address !== here()) return;
    arrival = { focus: focusOf(document.activeElement) };
    dash_clientside.set_props("prepared", { data: Date.now() });
  }

  function watch() {
    const drawn = document.getElementById("main")?.dataset.address;
    const isCurrent = drawn === here();
    document.body.setAttribute("aria-busy", !isCurrent);
    if (!isCurrent) return checkServer();
    const isPending = document.querySelector(".pending") !== null;
    if (drawn !== shown || (preparing && !isPending)) {
      preparing = null;
      document.getElementById("offline").hidden = true;
      document.body.classList.remove("offline");
      arrive();
    }
    if (isPending && !preparing) prepare(drawn);
    shown = drawn;
  }
  addEventListener("popstate", watch);
  new MutationObserver(watch).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["data-address"],
  });
})();
