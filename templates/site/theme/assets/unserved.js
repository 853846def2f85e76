// A browser runs no module or worker from a file, so without this the page would wait for ever.
if (location.protocol === "file:") {
  document.querySelector("#starting progress").hidden = true;
  document.querySelector("#starting p").textContent =
    "This page needs a web server. Copy the site to a web host, or run python3 -m http.server in its folder.";
}
