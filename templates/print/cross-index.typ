// A table's grid of cells, and what is printed under a table.
#import "/style.typ": *
#import "/passages.typ": paragraphs

#let intro-of(group, colours, width) = paragraphs(
  group.intro,
  colours,
  width,
  run-in: true,
  before: if group.intro != () { (text(weight: "bold", fill: colours.strong, "Every result:"),) } else { () },
  asides: group.notes.map(note => text(fill: faint, words(note, width))),
)

#let cross-index(it, dice, band, colours, width, size) = context {
  let count = it.headings.len()
  let label = text.with(weight: "bold", fill: colours.strong)
  let first = clamp(calc.max(..(dice, ..it.lines.map(line => line.rolls)).map(each => measure(label(each)).width)) + 10pt, 12mm, 30mm)
  let column = (width - first) / count
  let inset = if column < 14mm { 1.5pt } else { 4pt }
  let longest = calc.max(..it.lines.map(line => line.cells.map(str.len)).flatten())
  set text(if column < 14mm and longest > 4 { calc.min(size, 8pt) } else { size })
  let fitted(each) = words(each, column - 2 * inset)
  set block(spacing: 0pt)
  table(
    columns: (first,) + (column,) * count,
    align: center + horizon,
    inset: (x: inset, y: 0.45 * size),
    stroke: (x, y) => (bottom: if y == 2 { 0.8pt + colours.strong } else { 0.3pt + colours.line }, left: if x > 0 { 0.3pt + colours.line }),
    fill: (x, y) => if y > 2 and calc.even(y) { colours.tint },
    table.header(
      table.cell(colspan: count + 1, inset: 0pt, align: left, stroke: none, band),
      table.cell(rowspan: 2, align: center + bottom, stroke: (bottom: 0.8pt + colours.strong), label(words(dice, first - 4pt))),
      table.cell(colspan: count, label(words(it.by, width - first - 8pt))),
      ..it.headings.map(each => label(fitted(each))),
    ),
    ..for line in it.lines { (label(words(line.rolls, first - 4pt)), ..line.cells.map(fitted)) },
  )
}

// What is printed under a table: shifts and modifiers, and then footnotes.
#let table-foot(group, colours, width, size) = {
  let (inner, lists) = (width - 8pt, group.modifiers)
  let each-width = (inner - 4mm * (lists.len() - 1)) / calc.max(1, lists.len())
  let parts = (
    if group.is_small or group.grid != none { intro-of(group, colours, inner) },
    if lists != () {
      grid(columns: (each-width,) * lists.len(), column-gutter: 4mm, ..lists.map(it => {
        paragraphs((it,), colours, each-width, flow: group.is_small)
      }))
    },
    paragraphs(group.footnotes, colours, inner),
  )
  for each in parts.filter(it => it != none) {
    block(width: 100%, spacing: 0pt, inset: (x: 4pt, y: 0.42 * size + 1pt), stroke: (bottom: 0.3pt + colours.line), each)
  }
}
