// The log sheet: tracks, boxes for what is held, and a line for each row that must be remembered.
#import "/style.typ": *

#let tracker-sheet(tracker, chart, full) = {
  let own = shades(chart.colours)
  let half = (full - 6mm) / 2
  let tick = box(width: 2.9mm, height: 2.9mm, radius: 0.3mm, stroke: 0.5pt + faint, fill: white)
  let blank(label, width) = {
    text(fill: faint, shortened(label, 25mm))
    h(0.4em)
    box(width: width, stroke: (bottom: 0.5pt + faint), outset: (bottom: 1pt))
  }
  let ticks = ("Drawn", ..if tracker.slots != () { ("Held",) }, "Active", "Spent")
  let noted = tracker.inner_period != ""

  let track(it) = {
    let box-of(label) = box(
      height: 8.5mm,
      inset: (x: if label.len() > 4 { 2.5mm } else { 0pt }),
      width: if label.len() > 4 or label.match(regex("[0-9]")) == none { auto } else { 8.5mm },
      stroke: if label == it.start { 1.6pt + own.strong } else { 0.5pt + faint },
      fill: if label == it.start { own.tint },
      align(center + horizon, pad(x: if label.len() <= 4 and label.match(regex("[0-9]")) == none { 2.5mm } else { 0pt }, {
        text(10pt, weight: if label == it.start { "bold" } else { "regular" }, shortened(label, 40mm))
      })),
    )
    (
      pad(top: 2.8mm, text(10pt, weight: "bold", fill: own.strong, words(it.title, 28mm))),
      if it.boxes == () { box(width: 45mm, height: 8mm, stroke: (bottom: 0.5pt + faint)) } else {
        par(leading: 1.2mm, it.boxes.map(box-of).join(h(1.2mm, weak: true) + sym.zws))
      },
    )
  }

  let by-period = table(
    columns: (18mm,) + (1fr,) * tracker.columns.len(),
    rows: (auto, 7.5mm),
    align: center + horizon,
    stroke: 0.4pt + own.line.darken(15%),
    fill: (x, y) => if y == 0 { own.band },
    ..(tracker.inner_period, ..tracker.columns.map(it => it.title)).map(it => {
      text(9pt, weight: "bold", fill: own.on-band, words(it, 18mm))
    }),
    ..for _ in range(8) { (none, ..tracker.columns.map(it => if it.is_ticked { tick })) },
  )

  let head = {
    grid(
      columns: (1fr, auto),
      align: bottom,
      bookmarked(tracker.title, text(20pt, weight: "black", fill: own.strong, words(tracker.title, half))),
      text(9pt, (..if tracker.period != "" { (blank(tracker.period, 30mm),) }, blank("Date", 26mm)).join(h(1.2em))),
    )
    if tracker.tracks != () {
      block(above: 4mm, below: 3mm, text(9pt, fill: faint)[Mark each track with a pencil or a counter. It starts in the heavy box.])
      grid(columns: (30mm, 1fr), row-gutter: 2.6mm, ..tracker.tracks.map(track).flatten())
    }
    if tracker.columns != () { block(above: 5mm, by-period) }
    for slots in tracker.slots.filter(it => it.boxes > 0) {
      let place(number) = block(width: 100%, height: 13mm, radius: 1mm, stroke: 0.8pt + own.strong, inset: 5pt, {
        text(9pt, weight: "bold", fill: own.strong, [#shortened(slots.title, 25mm) #number of #slots.count])
      })
      block(above: 4mm, grid(
        columns: (1fr,) * calc.min(slots.boxes, 4),
        column-gutter: 6mm,
        row-gutter: 2mm,
        ..range(1, slots.boxes + 1).map(place),
      ))
    }
  }

  let checklist(group) = {
    let colours = shades(group.colours)
    let on-band(body) = table.cell(fill: colours.band, inset: (x: 1pt, y: 4.5pt), text(fill: colours.on-band, body))
    let title-width = half - 10mm - 9mm * (ticks.len() + int(noted))
    table(
      columns: (10mm, 1fr) + (9mm,) * (ticks.len() + int(noted)),
      align: (x, y) => horizon + if x == 1 { left } else { center },
      inset: (x: 1pt, y: 2.9pt),
      stroke: (x: none, top: none, bottom: 0.3pt + colours.line),
      fill: (x, y) => if calc.even(y) { colours.tint },
      table.header(
        table.cell(colspan: 2, fill: colours.band, inset: (x: 4pt), align: left + horizon, {
          text(9pt, weight: "bold", fill: colours.on-band, shortened(group.title, title-width + 7mm))
        }),
        ..if noted { (on-band(shortened(tracker.inner_period, 8.5mm)),) },
        ..ticks.map(on-band),
      ),
      ..for row in group.rows {
        (
          text(9pt, weight: "black", fill: colours.strong, words(row.roll, 9mm)),
          shortened(row.title, title-width - if row.house_rule != "" { 4mm } else { 1mm }) + if row.house_rule != "" { " " + row.house_rule.first() },
          ..if noted { (box(width: 6mm, height: 2.9mm, stroke: (bottom: 0.5pt + faint)),) },
          ..ticks.map(it => if it != "Held" or row.name in tracker.holdable { tick }),
        ).map(table.cell.with(breakable: false))
      },
    )
  }

  set text(8pt)
  set columns(gutter: 6mm)
  let listed = chart.groups.filter(it => it.kind == "table" and it.name in tracker.tables and it.rows != ())
  let is-long = tracker.tracks != ()
  page(columns: if is-long { 1 } else { 2 }, {
    if is-long { block(below: 4mm, head) } else { place(top, scope: "parent", float: true, clearance: 4mm, head) }
    let checklists = for group in listed {
      block(below: 3mm, breakable: group.rows.len() > 12, checklist(group))
    }
    if is-long and listed != () { columns(2, checklists) } else { checklists }
    block(height: 1fr, width: 100%, layout(room => if room.height > 18mm {
      text(9pt, weight: "bold", fill: own.strong, "Notes")
      set block(spacing: 0pt)
      for _ in range(int((room.height - 4mm) / 6.5mm)) {
        block(width: 100%, height: 6.5mm, stroke: (bottom: 0.3pt + own.line))
      }
    }))
  })
}
