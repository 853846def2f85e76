// Says why Play or the playground can't start. It is a plain script in old JavaScript, so that it runs where they don't.
(function () {
  var app = new URL(document.currentScript.dataset.app, location).href;

  window.failedToStart = function (cause) {
    if (document.querySelector("#failed").textContent) return;
    document.querySelector("#starting").hidden = true;
    document.querySelector("#failed").textContent = "This page could not start. " + cause;
  };

  function check() {
    if (location.protocol === "file:") {
      failedToStart("It was opened as a file, and needs a web server. Copy the site to a web host, or build it with --preview.");
    } else if (!window.WebAssembly) {
      failedToStart("This browser has WebAssembly switched off, as it is in Lockdown Mode. The rules and the PDFs still work.");
    } else if (!window.DecompressionStream) {
      failedToStart("This browser is too old. The page needs Safari 16.4, Chrome 112, Firefox 119 or later.");
    } else {
      var script = document.createElement("script");
      script.type = "module";
      script.src = app;
      script.onerror = explain;
      document.head.appendChild(script);
    }
  }

  /** A browser does not tell why it refused a module, so ask for each of them again. */
  function explain() {
    var asked = performance.getEntriesByType("resource").map(function (each) { return each.name; });
    var scripts = [app].concat(asked.filter(function (address) { return /\.js$/.test(address); }));
    Promise.all(scripts.map(faultOf)).then(function (faults) {
      failedToStart(faults.filter(Boolean)[0] || "One of its scripts did not load. Reload the page.");
    });
  }

  function faultOf(address) {
    return fetch(address).then(
      function (response) {
        var type = response.headers.get("Content-Type") || "no type";
        if (!response.ok) return "The host answered " + response.status + " for " + address + ". Copy the whole site to it again.";
        if (!/script/.test(type)) return "The host sends .js files as " + type + ", and a browser runs only text/javascript. To try a site, build it with --preview.";
      },
      function () { return location.host + " can't be reached. Check the connection, and reload."; }
    );
  }

  check();
})();
