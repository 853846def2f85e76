// Rules with their structure: marked terms, numbered steps, bullets and small tables of dice results.
#import "/style.typ": *

#let term(body, colours) = text(style: "italic", weight: "semibold", fill: colours.strong, body)

#let has-list(paragraph) = paragraph.body != none and paragraph.body.items != ()
#let opening(passage) = passage.spans.map(span => span.text).sum(default: "")
#let only-list(paragraph) = has-list(paragraph) and paragraph.lead + opening(paragraph.body) == ""

// A passage as running text, in which brackets show where a list inside another ends.
#let running(passage, nested: false) = {
  let items = passage.items.map(item => {
    let label = if passage.style == "results" { "On " + item.label + ":" } else { item.label }
    label + " " + running(item, nested: true)
  })
  if items == () { return opening(passage) }
  opening(passage) + " " + if nested { "[" + items.join(" ") + "]" } else { items.join(" ") }
}

#let styled(span, body, colours) = if span.term != "" { term(body, colours) } else {
  if span.italic { body = emph(body) }
  if span.bold { strong(body) } else { body }
}

#let marked(passage, colours, width) = for span in passage.spans { styled(span, words(span.text, width), colours) }

// A paragraph up to its list.
#let before-list(paragraph, colours, width) = if paragraph.body == none { rule-text(paragraph, colours, width) } else {
  rule-text((lead: paragraph.lead, text: ""), colours, width)
  if paragraph.lead != "" { " " }
  marked(paragraph.body, colours, width)
}

// Short items side by side, each whole on its line. Dice results keep their frames.
#let abreast(passage, colours) = passage.items.map(item => {
  let label = text(weight: "bold", fill: colours.strong, item.label)
  let said = for span in item.spans { styled(span, span.text, colours) }
  if passage.style == "results" {
    box(stroke: 0.3pt + colours.line.darken(15%), inset: (x: 0.35em), outset: (y: 0.25em), label + h(0.5em) + said)
  } else { box(label + h(0.3em) + said) + h(0.7em) }
})

// With `flow`, a list of short items takes as few lines as it can.
#let list-of(passage, colours, width, flow: false) = context {
  let gap = par.leading + 0.1em
  if flow and passage.items.all(item => item.items == () and opening(item).len() < 90) {
    let items = abreast(passage, colours)
    if items.all(item => measure(item).width < width * 0.7) {
      return block(above: gap, inset: (left: 0.25em), par(leading: gap + 0.08em, items.join(" ")))
    }
  }
  let label(item) = text(weight: "bold", fill: colours.strong, words(item.label, width / 3))
  let gutter = calc.min(width / 3, calc.max(..passage.items.map(item => measure(label(item)).width)))
  let rest = width - gutter - 1.1 * text.size
  // Where one more indent would leave no room for words, the inner list runs on.
  let cramped = rest < 9 * text.size
  let bodies = passage.items.map(item => if item.items != () and cramped { words(running(item), rest) } else {
    marked(item, colours, rest)
    if item.items != () { list-of(item, colours, rest, flow: flow) }
  })
  block(above: gap, if passage.style == "results" {
    let rule = 0.3pt + colours.line.darken(15%)
    pad(left: 0.2em, table(
      columns: (gutter + 0.9 * text.size, auto),
      align: (center + top, left + top),
      inset: (x, y) => (left: 0.3em, right: if x == 0 { 0.5em } else { 0pt }, y: gap / 2),
      stroke: (x: none, y: rule),
      ..passage.items.map(label).zip(bodies).flatten(),
    ))
  } else {
    let shape = (indent: 0.25em, body-indent: 0.4em, spacing: gap, tight: false)
    if passage.style == "steps" {
      enum(..shape, numbering: number => label(passage.items.at(number - 1)), ..bodies)
    } else { list(..shape, marker: label(passage.items.first()), ..bodies) }
  })
}

// Each paragraph starts a line unless `run-in`, and always after a list. `asides` are more words to follow them.
#let paragraphs(rules, colours, width, run-in: false, flow: false, before: (), asides: ()) = {
  let set-out(parts) = if run-in and parts != () { par(parts.join(" ")) } else { parts.map(par).join() }
  let parts = before
  for each in rules {
    if not only-list(each) { parts.push(before-list(each, colours, width)) }
    if has-list(each) {
      set-out(parts) + list-of(each.body, colours, width, flow: flow)
      parts = ()
    }
  }
  set-out(parts + asides)
}

// ---- For a card that is too long

// The words of a passage, with a line break wherever a card had best end.
#let strung(passage) = opening(passage) + if passage.items == () { "\n" } else { " " + passage.items.map(strung).sum() }

// A passage as two, at a place in `strung`. An item that is cut has its label in both.
#let cut(passage, at) = {
  let (first, second) = ((..passage, spans: (), items: ()),) * 2
  for span in passage.spans {
    let kept = clamp(at, 0, span.text.len())
    first.spans.push((..span, text: span.text.slice(0, kept)))
    second.spans.push((..span, text: span.text.slice(kept)))
    at -= span.text.len()
  }
  at -= 1
  for item in passage.items {
    let length = strung(item).len()
    if at <= 0 { second.items.push(item) } else if at >= length - 1 { first.items.push(item) } else {
      let halves = cut(item, at)
      first.items.push(halves.first())
      second.items.push(halves.last())
    }
    at -= length
  }
  (first, second)
}
