// Has the browser keep the site for use offline, and says when it has, or when a newer one has come.
import { $, button, make } from "./dom.js";

const say = (text) => ($("#offline").textContent = text);

async function keepSite() {
  const workers = navigator.serviceWorker;
  let isKept = Boolean(workers.controller);
  if (isKept) say("This site works offline.");
  workers.oncontrollerchange = () => {
    if (isKept && !$(".updated")) {
      $("main").prepend(make("p", { className: "updated", role: "status" }, "This site has been updated. ", button("Reload", () => location.reload())));
    }
    isKept = true;
    say("This site works offline.");
  };
  // An engine that is starting has the connection first, and what it fetches need not be fetched again.
  if ($("#starting:not([hidden])") && !isKept) await new Promise((resolve) => addEventListener("started", resolve));
  const registration = await workers.register(new URL("../offline-worker.js", import.meta.url));
  const { installing } = registration;
  if (!installing) return registration.update();
  installing.onstatechange = () => installing.state === "redundant" && !isKept && say("This site could not be kept for use offline.");
}

// The engine is most of what is kept, so a reader who saves data gets it only by opening a page that needs it.
if (navigator.serviceWorker && ($("#starting") || !navigator.connection?.saveData)) keepSite().catch(() => {});
