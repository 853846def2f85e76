// The chart: a masthead, a table for each section, and on every page the legend.
#import "/style.typ": *
#import "/band.typ": band
#import "/cross-index.typ": cross-index, intro-of, table-foot
#import "/diagram.typ": with-diagram
#import "/passages.typ": has-list, opening, paragraphs, term
#import "/small-tables.typ": in-two-columns
#import "/tracker.typ": tracker-sheet

#let chart = data.chart
#let size = data.size * 1pt
#let stacked = data.stacked // a function that named `data` would have Typst read through all of it for each row
#let small = calc.max(8pt, size - 1pt)
#let own = shades(chart.colours)
#let margin = 11mm
#let full = paper-width - 2 * margin
#let gap = 0.42 * size
#let version = if chart.version != "" { "Version " + chart.version }

#show: base.with(chart.title)
#set text(size: size)
#set par(leading: 0.47em, spacing: 0.62em)

// ---- The foot of each page

#let legend = {
  let items = chart.badges.map(tag => badge(tag, full) + h(0.2em) + sym.space.nobreak + words(tag.title, full))
  items += chart.marks.map(mark => strong(words(mark.lead, full)) + h(0.2em) + sym.space.nobreak + words(mark.text, full))
  set par(leading: 0.62em)
  items.map(box).join(h(0.9em, weak: true) + " ")
}

// A legend that would crowd out the rules is printed once, at the end.
#let legend-height() = if legend == none { 0pt } else { measure(block(width: full, text(8pt, legend))).height + 6pt }
#let legend-fits() = legend-height() < 30mm

#let foot = context {
  set text(8pt)
  set block(spacing: 0pt)
  line(length: 100%, stroke: 0.6pt + own.strong)
  v(5pt)
  if legend != none and legend-fits() { block(legend, below: 6pt) }
  set text(fill: faint)
  grid(
    columns: (1fr, auto),
    shortened(chart.title, full - 115mm) + if version != none { "  ·  " + shortened(version, 40mm) },
    {
      if chart.terms.len() > 0 {
        let glossary = chart.groups.find(group => group.kind == "terms")
        let where = if glossary == none [defined terms] else [see #shortened(glossary.title, 25mm)]
        [#term("Bold italics:", own) #where#h(1em)]
      }
      [Page #counter(page).display() of #counter(page).final().first()]
    },
  )
}

// ---- Sections

#let beside-title(row) = row.roll != "" and row.flavour != "" and row.flavour.len() < 120 and row.paragraphs != ()

// The title, with its badges at the right, and beneath it the flavour.
#let name-cell(group, row, colours, width) = {
  set par(spacing: 0.58em)
  let weight = if group.wordy { "regular" } else { "bold" }
  let title(width) = par(text(weight: weight, size: size + 0.3pt, words(row.title + row.mark, width)))
  let badges = text(8pt, row.badges.map(tag => badge(tag, width)).join(" "))
  if row.badges == () { title(width) } else {
    context {
      let beside = width - measure(badges).width - 4pt
      set block(spacing: 0.58em)
      if beside < width * 0.5 { title(width) + par(leading: 0.6em, badges) } else if group.kind == "tags" {
        grid(columns: (calc.max(9mm, width - beside), 1fr), badges, title(calc.min(beside, width - 9mm)))
      } else { grid(columns: (beside, 1fr), align: (left, right), title(beside), badges) }
    }
  }
  for label in (row.label, row.house_rule).filter(it => it != "") {
    par(text(small, weight: "semibold", fill: colours.strong, words(label, width)))
  }
  if beside-title(row) { par(leading: 0.36em, text(small, flavour(row.flavour, width))) }
}

#let text-cell(group, row, colours, width) = {
  let rules(width) = paragraphs(
    row.paragraphs,
    colours,
    width,
    run-in: group.kind == "tags" or (group.kind in ("table", "rulings") and not stacked),
    flow: group.kind == "order" or (group.kind in ("table", "terms") and not stacked),
    before: if row.flavour != "" and not beside-title(row) { (flavour(row.flavour, width),) } else { () },
    asides: row.notes.map(note => text(fill: faint, words(note, width))),
  )
  set par(spacing: 0.8em) if group.kind in ("rules", "setup")
  if row.diagram == none { rules(width) } else { with-diagram(row.diagram, rules, colours, width) }
}

#let has-text(row) = row.paragraphs != () or row.notes != () or row.flavour != "" or row.diagram != none

// More lines than some text can take, since it gives each letter twice its usual width, and a list half the room.
#let most-lines(string, width) = 1 + string.len() * (size / width)
#let list-lines(passage, width) = passage.items.map(it => most-lines(it.label + opening(it), width / 2) + list-lines(it, width)).sum(default: 0)
#let row-lines(row, name-width, text-width) = calc.max(
  most-lines(row.title + row.label + row.house_rule + if beside-title(row) { row.flavour }, name-width) + row.badges.len() + 3,
  (row.flavour, ..row.notes).map(it => most-lines(it, text-width)).sum() + row.paragraphs.map(it => if has-list(it) {
    most-lines(it.lead + opening(it.body), text-width) + list-lines(it.body, text-width)
  } else { most-lines(it.lead + it.text, text-width) }).sum(default: 0),
)

// A grid's key has no band, since it follows the grid.
#let section(group, is-last: false) = context {
  let colours = shades(group.colours)
  let roll-style = text.with(weight: "black", size: size + 3.5pt, fill: colours.strong)
  let rolled = group.rows.any(row => row.roll != "")
  let worded = group.rows.any(has-text)
  let inset = 4pt
  // Cells are given this and not the group, since Typst reads through every argument of every call.
  // Tables brought from elsewhere are wordy: they often have whole sentences for titles.
  let traits = (kind: group.kind, wordy: group.rows.filter(row => row.title.len() > 60).len() * 5 > group.rows.len())

  let longest-roll = group.rows.map(row => row.roll).sorted(key: it => it.clusters().len()).last()
  let roll-width = if rolled { clamp(measure(roll-style(longest-roll)).width + 12pt, 10mm, 26mm) } else { 0pt }
  let stat-widths = group.headings.map(it => clamp(measure(text(small, strong(it))).width + 10pt, 13mm, 20mm))
  let rest = full - roll-width - stat-widths.sum(default: 0pt)
  let name-width = if not worded { rest } else if traits.wordy { rest * 0.55 } else {
    calc.min(rest * 0.45, size * if group.rows.any(beside-title) { 21 } else if group.kind == "tags" { 19 } else if group.kind == "table" { 15.5 } else { 12.5 })
  }
  let text-width = rest - name-width
  let columns = (..if rolled { (roll-width,) }, name-width, ..stat-widths, ..if worded { (text-width,) })
  let across = table.cell.with(colspan: columns.len())

  let cells(row) = (
    ..if rolled { (align(center, roll-style(words(row.roll, roll-width - 2 * inset))),) },
    name-cell(traits, row, colours, name-width - 2 * inset),
    ..row.stats.zip(stat-widths).map(((value, width)) => align(center, words(value, width - 2 * inset))),
    ..if worded { (text-cell(traits, row, colours, text-width - 2 * inset),) },
  )
  // A row is split only if no page could hold it.
  let may-be-tall(row) = row.diagram != none or row.roll.len() > 40 or (
    row-lines(row, calc.max(name-width, size), calc.max(text-width, size)) * 1.4 * size > 190mm
  )
  let tall(row) = may-be-tall(row) and measure(grid(columns: columns, inset: inset, ..cells(row))).height > 190mm

  let is-key = group.grid != none
  let intro = intro-of(group, colours, full - 2 * inset)
  let below = table-foot(group, colours, full, size)

  let ruled = table.with(
    inset: (x: inset, top: gap, bottom: gap + 0.6pt),
    stroke: (x: none, top: none, bottom: 0.3pt + colours.line),
  )
  let striped(rows, skipped) = for (at, row) in rows.enumerate(start: int(skipped)) {
    cells(row).map(table.cell.with(fill: if calc.odd(at) { colours.tint }, breakable: tall(row)))
  }

  // Many short titles, and nothing else, stand side by side.
  let bare = not is-key and intro == none and below == none and not worded and stat-widths == () and group.rows.len() > 16 and group.rows.all(row => (
    row.badges == () and row.label + row.house_rule == "" and row.roll.len() < 12
  ))
  let abreast = if not bare or group.title.len() > 60 { 1 } else {
    let widest = calc.max(..group.rows.map(row => measure(text(size + 0.3pt, strong(row.title + row.mark))).width))
    calc.min(3, int(full / (roll-width + widest + 2 * inset + 4mm)))
  }
  if abreast > 1 {
    for rows in group.rows.chunks(abreast * int(215mm / (1.85 * size))) {
      block(above: 1.1 * size, below: 0pt, breakable: false, {
        block(below: 0pt, band(group, colours, full, size))
        grid(columns: (1fr,) * abreast, column-gutter: 3mm, ..rows.chunks(calc.ceil(rows.len() / abreast)).map(rows => {
          ruled(columns: (..if rolled { (roll-width,) }, 1fr), align: horizon, ..striped(rows, false))
        }))
      })
    }
  } else {
    let column-heading(it, width) = text(small, weight: "bold", fill: colours.strong, words(it, width - 2 * inset))
    let headings = group.headings.zip(stat-widths).map(each => align(center, column-heading(..each)))
    let last-heading = column-heading(group.text_heading, text-width)
    let body = ruled(
      columns: columns,
      table.header(
        repeat: group.title.len() < 400,
        across(inset: 0pt, stroke: none, if not is-key { band(group, colours, full, size) }),
        ..if headings != () { (..if rolled { (none,) }, none, ..headings, ..if worded { (last-heading,) }) },
      ),
      ..if intro != none { (across(breakable: true, intro),) },
      ..striped(group.rows, intro != none or headings != ()),
      ..if below != none { (across(breakable: true, inset: 0pt, stroke: none, below),) },
    )
    // A short section moves to the next page whole. For the last, that costs no paper.
    let most = if is-last or group.kind in ("table", "list") { 115mm } else { 50mm }
    let short = group.rows.len() <= 15 and measure(block(width: full, body)).height < most
    block(above: if is-key { 0pt } else { 1.1 * size }, below: 0pt, breakable: not short, body)
  }
}

#let grid-section(group) = {
  let colours = shades(group.colours)
  block(above: 1.1 * size, below: 0pt, breakable: group.grid.lines.len() > 30, {
    cross-index(group.grid, group.dice, band(group, colours, full, size), colours, full, size)
    table-foot((..group, footnotes: if group.rows == () { group.footnotes } else { () }), colours, full, size)
  })
  if group.rows != () { section((..group, intro: (), notes: (), modifiers: ())) }
}

// Blank boards to write on, as many as fit across the page.
#let boards(group) = {
  let colours = shades(group.colours)
  let side = calc.min(10mm, (full - 6mm) / group.across.len(), 180mm / group.down.len())
  let label(name) = text(weight: "bold", fill: colours.strong, name)
  let board = grid(
    columns: (6mm,) + (side,) * group.across.len(),
    rows: (6mm,) + (side,) * group.down.len(),
    align: center + horizon,
    stroke: (x, y) => if x > 0 and y > 0 { 0.5pt + colours.strong },
    fill: (x, y) => if x > 0 and y > 0 and calc.odd(x + y) { colours.tint },
    none,
    ..group.across.map(label),
    ..for name in group.down { (label(name),) + (none,) * group.across.len() },
  )
  let number = block(above: 3mm, text(small, fill: faint)[Board #box(width: 15mm, stroke: (bottom: 0.5pt + faint))])
  let copies = calc.max(1, int(full / (side * group.across.len() + 10mm)))
  block(above: 1.1 * size, below: 0pt, breakable: false, {
    band(group, colours, full, size)
    grid(columns: (1fr,) * copies, align: center, ..(board + number,) * copies)
  })
}

#let masthead = {
  set par(spacing: 0.6em)
  let title-size = if chart.title.clusters().len() > 50 { 15pt } else { 20pt }
  block(below: 8pt, title(text(title-size, weight: "black", fill: own.strong, words(chart.title, full))))
  set text(small)
  if chart.based_on != () { par(text(fill: faint, words("Based on " + chart.based_on.join("; ") + ".", full))) }
  if chart.notes.len() > 1 {
    list(spacing: 0.5em, ..chart.notes.map(note => words(note, full - 12pt)))
  } else {
    for note in chart.notes { par(words(note, full)) }
  }
}

#let colophon = context {
  set text(small, fill: faint)
  v(1.4em, weak: true)
  if not legend-fits() { block(legend) }
  if chart.removed != () { par(strong("Removed by house rules: ") + words(chart.removed.join("; ") + ".", full)) }
  par(words((..chart.credits, ..if version != none { (version + ".",) }, "Made with Rulecard.").join(" "), full))
}

// Placed, so that it does not go over to the next page with what follows it.
#let end-mark = place(context [#metadata(here().page()) <ends-on-page>])

#context {
  let foot-height = 20pt + if legend-fits() { legend-height() } else { 0pt }
  set page(
    width: paper-width,
    height: paper-height,
    margin: (x: margin, top: margin, bottom: 8mm + foot-height),
    footer: foot,
    footer-descent: 6pt,
  )
  masthead
  let waiting = ()
  for group in (..chart.groups, none) {
    if group != none and group.is_small {
      waiting.push(group)
      continue
    }
    if waiting != () { in-two-columns(waiting, full, size, margin, paper-height - 8mm - foot-height, after: end-mark) }
    waiting = ()
    if group == none { break }
    if group.kind == "grid" { boards(group) } else if group.grid != none { grid-section(group) } else {
      section(group, is-last: group.anchor == chart.groups.last().anchor)
    }
    end-mark
  }
  colophon
  end-mark
  if data.tracker != none { tracker-sheet(data.tracker, chart, full) }
}
