// Type, colours and the small parts that the chart and the cards share.
// Users' text arrives as JSON strings, which Typst prints as they are. Never pass one to `eval`.

#let look = json(bytes(sys.inputs.look))
#let data = json(bytes(sys.inputs.data))

#let sans = (look.font, "Source Sans Pro", "Libertinus Serif")
#let serif = ("Libertinus Serif", look.font, "Source Sans Pro")
#let ink = luma(0%)
#let faint = luma(30%)
#let (paper-width, paper-height) = look.paper.map(side => side * 1mm)

#let clamp(value, least, most) = calc.max(least, calc.min(value, most))

// A palette as colours. To save ink, nothing is filled.
#let shades(colours) = if look.save_ink {
  (band: none, on-band: ink, strong: ink, tint: none, line: luma(55%))
} else {
  (
    band: rgb(colours.band),
    on-band: rgb(colours.on_band),
    strong: rgb(colours.strong),
    tint: rgb(colours.tint),
    line: rgb(colours.line),
  )
}

#let base(title, body) = {
  set document(title: title, date: none)
  set text(font: sans, fill: ink, hyphenate: false, lang: "en")
  body
}

// Scripts that are written without spaces break by themselves.
#let letter = "[^\\s\\p{Han}\\p{Hiragana}\\p{Katakana}\\p{Thai}\\p{Lao}\\p{Khmer}\\p{Myanmar}]"
#let longer-than(count) = regex(letter + "{" + str(count + 1) + ",}")
#let figures = regex("\\b[0-9A-Z]{1,4}[-–/][0-9]{1,4}[A-Z]?\\b[.,;:)]{0,2}")

// So many letters fit, whichever they are.
#let sure-to-fit(width, size) = int(width / size / 1.05)
#let longest-word(string) = calc.max(..string.split(" ").map(str.len))

// The words that are wider than `width`. Only those long enough are measured, which saves most of the time.
// Needs context.
#let too-wide(string, width, size, ..style) = {
  let letters = sure-to-fit(width, size)
  if string.len() <= letters or longest-word(string) <= letters { return () }
  let long = longer-than(clamp(calc.quo(letters, 5), 0, 4) * 5) // in fives, since each pattern is slow to make
  string.matches(long).filter(found => measure(text(size, ..style, found.text)).width > width)
}

// A word that is wider than `width` breaks anywhere; failing that, one like "5-3D" never breaks. Needs context.
#let with-breaks(string, width, size) = {
  let (from, wide) = (0, too-wide(string, width, size))
  if wide == () and "-" not in string and "–" not in string and "/" not in string { return string }
  for found in if wide == () { string.matches(figures) } else { wide } {
    string.slice(from, found.start)
    if wide == () { box(found.text) } else { found.text.clusters().map(box).join() }
    from = found.end
  }
  string.slice(from)
}

// Text for a column of `width`. Typst reads through the body of a `context` each time that it meets it, so it is short.
#let words(string, width) = context with-breaks(string, width, text.size)

// The start of `string`, for a heading or a foot that repeats what is printed in full elsewhere. Needs context.
#let start-of(string, width, size) = {
  if string.len() <= sure-to-fit(width, size) { return string }
  let fits(string) = measure(text(size, string)).width <= width
  let letters = string.clusters()
  if letters.len() < 300 and fits(string) { return string }
  let keep = clamp(int(width / size * 3), 0, letters.len())
  while keep > 0 and not fits(letters.slice(0, keep).join() + "…") { keep -= 1 }
  if keep > 0 { letters.slice(0, keep).join() + "…" }
}
#let shortened(string, width) = context start-of(string, width, text.size)

// A heading whose bookmark is `name`, and which looks like `body`.
#let bookmarked(name, body, level: 1) = {
  show heading: body
  heading(level: level, name)
}

// Tags differ in fill and shape, not in colour, so they survive greyscale.
#let badge(tag, width) = {
  let tone = calc.rem(tag.style, 3)
  let solid = tone == 0 and not look.save_ink
  box(
    fill: if solid { luma(12%) } else if look.save_ink { none } else if tone == 1 { white } else { luma(80%) },
    stroke: if look.save_ink { ((1pt + ink), (0.4pt + ink), (thickness: 0.6pt, dash: "densely-dotted")).at(tone) } else {
      0.5pt + if tone == 2 { luma(80%) } else { luma(12%) }
    },
    radius: if tag.style < 3 { 0.12em } else { 0.55em },
    inset: (x: 0.3em),
    outset: (y: 0.17em),
    text(weight: "bold", fill: if solid { white } else { ink }, words(tag.name, width - 8pt)),
  )
}

#let flavour(string, width) = text(font: serif, style: "italic", fill: faint, size: 1.04em, words(string, width))

// A paragraph of rules, with its trigger in bold.
#let rule-text(paragraph, colours, width) = {
  if paragraph.lead != "" {
    text(weight: "bold", fill: colours.strong, words(paragraph.lead, width))
    if paragraph.text != "" { " " }
  }
  words(paragraph.text, width)
}
