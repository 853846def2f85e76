// The tracker sheet: boxes for what is held, and a line for each row of each table.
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

  let head = {
    grid(
      columns: (1fr, auto),
      align: bottom,
      bookmarked(tracker.title, text(20pt, weight: "black", fill: own.strong, words(tracker.title, half))),
      text(9pt, (..if tracker.period != "" { (blank(tracker.period, 30mm),) }, blank("Date", 26mm)).join(h(1.2em))),
    )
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
          ..(tick,) * ticks.len(),
        ).map(table.cell.with(breakable: false))
      },
    )
  }

  set text(8pt)
  set columns(gutter: 6mm)
  page(columns: 2, {
    place(top, scope: "parent", float: true, clearance: 4mm, head)
    for group in chart.groups.filter(it => it.kind == "table") {
      block(below: 3mm, breakable: group.rows.len() > 12, checklist(group))
    }
    block(height: 1fr, width: 100%, layout(room => if room.height > 18mm {
      text(9pt, weight: "bold", fill: own.strong, "Notes")
      set block(spacing: 0pt)
      for _ in range(int((room.height - 4mm) / 6.5mm)) {
        block(width: 100%, height: 6.5mm, stroke: (bottom: 0.3pt + own.line))
      }
    }))
  })
}
