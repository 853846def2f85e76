// The folds that look back on a game: earlier steps, the report and the names.
import { $, download, make, row } from "./dom.js";
import { paragraphs } from "./screen.js";

const ENDINGS = { bbcode: "txt", markdown: "md", html: "html" };
const field = (name) => $(`#report [name=${name}]`);

export class Records {
  /** `page` has `call`, `act`, `catchUp` and `screen`. */
  constructor(page) {
    this.page = page;
    const afresh = async () => {
      await page.catchUp();
      await this.draw();
    };
    for (const each of ["#earlier", "#report", "#names"]) $(each).ontoggle = ({ target }) => target.open && afresh();
    field("mission").onchange = () => {
      this.chosen = field("mission").value;
      afresh();
    };
    $("#save").onclick = async () => {
      const text = await this.report();
      download(`${page.screen.shown.name}.${ENDINGS[field("form").value]}`, text);
    };
    $("#copy").onclick = () => this.copy();
  }

  /** Those that are unfolded. */
  async draw() {
    const { call } = this.page;
    $("#copied").textContent = "";
    $("#report textarea").hidden = true;
    const steps = $("#earlier").open ? await call("earlier") : [];
    $("#earlier .lines").replaceChildren(...steps.filter((lines) => lines.length).map((lines) => make("div", {}, ...paragraphs(lines))));
    if ($("#report").open) $("#report iframe").srcdoc = await call("report", "html", await this.mission());
    this.drawNames(await call("names"));
  }

  /** The one that the player chose, or else the latest. Null is all of them. */
  async mission() {
    const { period, count, latest } = await this.page.call("chapters");
    const options = Array.from({ length: period ? count : 0 }, (_, at) => make("option", { value: at + 1 }, `${period} ${at + 1}`));
    field("mission").replaceChildren(...options, make("option", { value: 0 }, "the whole game"));
    field("mission").value = this.chosen <= count ? this.chosen : period ? latest : 0;
    return Number(field("mission").value) || null;
  }

  async report() {
    await this.page.catchUp();
    return this.page.call("report", field("form").value, await this.mission());
  }

  /** Safari copies only during the tap itself, so it is handed the promise of the text. */
  async copy() {
    const text = this.report();
    try {
      const blob = text.then((words) => new Blob([words], { type: "text/plain" }));
      await (window.ClipboardItem ? navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]) : navigator.clipboard.writeText(await text));
      $("#copied").textContent = "Copied.";
    } catch {
      Object.assign($("#report textarea"), { value: await text, hidden: false }).select();
      $("#copied").textContent = "This browser won't copy it for you. Copy it from below.";
    }
  }

  drawNames(names) {
    $("#names").hidden = !names.length;
    if (this.names === (this.names = JSON.stringify(names))) return; // so that what is being typed stays
    const form = $("#names form");
    const input = ({ key, of, text }) => make("label", {}, of, make("input", { name: key, value: text, maxLength: 60, autocomplete: "off" }));
    form.replaceChildren(...names.map(input), row(make("button", {}, "Keep these names")));
    form.onsubmit = (event) => {
      event.preventDefault();
      const given = Object.fromEntries(new FormData(form));
      this.page.act(() => this.page.call("give_names", given));
    };
  }
}
