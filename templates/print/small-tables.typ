// Small tables, set in two columns as on a player aid.
#import "/style.typ": *
#import "/band.typ": band
#import "/cross-index.typ": cross-index, table-foot
#import "/passages.typ": paragraphs

#let gutter = 5mm

// A row's title runs into its rules.
#let small-table(group, width, size) = context {
  let colours = shades(group.colours)
  let roll = text.with(weight: "black", size: size + 1pt, fill: colours.strong)
  let first = clamp(calc.max(0pt, ..group.rows.map(row => measure(roll(row.roll)).width)) + 9pt, 8mm, 22mm)
  let rolled = group.rows.any(row => row.roll != "")
  let stats = group.headings.map(it => clamp(measure(strong(it)).width + 10pt, 11mm, 20mm))
  let rest = width - stats.sum(default: 0pt) - 8pt - if rolled { first } else { 0pt }
  let said(row) = {
    let goes-on = row.paragraphs != () or row.notes != () or row.flavour != ""
    let stop = if goes-on and row.title.ends-with(regex("[\\p{L}\\p{N})]")) { "." }
    let labels = (row.label, row.house_rule).filter(it => it != "")
    paragraphs(
      row.paragraphs,
      colours,
      rest,
      run-in: true,
      before: (
        strong(words(row.title + row.mark + stop, rest)),
        ..labels.map(it => text(weight: "semibold", fill: colours.strong, words(it + ".", rest))),
        ..if row.flavour != "" { (flavour(row.flavour, rest),) },
      ),
      asides: row.notes.map(note => text(fill: faint, words(note, rest))),
    )
  }
  let head = band(group, colours, width, size)
  set block(spacing: 0pt)
  if group.grid == none { head } else {
    cross-index(group.grid, group.dice, head, colours, width, size)
    table-foot((..group, footnotes: ()), colours, width, size)
  }
  if group.rows != () {
    table(
      columns: (..if rolled { (first,) }, 1fr, ..stats),
      align: (x, y) => if x == int(rolled) { left } else { center },
      inset: (x: 4pt, y: 0.42 * size),
      stroke: (x: none, top: none, bottom: 0.3pt + colours.line),
      fill: (x, y) => if calc.odd(y) and group.grid == none { colours.tint },
      ..if stats != () {
        (..if rolled { (none,) }, none, ..group.headings.map(text.with(weight: "bold", fill: colours.strong)))
      },
      ..for row in group.rows { (..if rolled { (roll(words(row.roll, first - 8pt)),) }, said(row), ..row.stats) },
    )
  }
  table-foot(if group.grid == none { group } else { (..group, intro: (), notes: (), modifiers: ()) }, colours, width, size)
}

// How many of `heights`, from the first, fit in a column.
#let fitting(heights, room) = range(heights.len() + 1).filter(count => heights.slice(0, count).sum(default: 0pt) <= room).last()

// Pages are filled in order, and the last one's columns are evened. The text area runs from `top` to `bottom`.
#let in-two-columns(groups, full, size, top, bottom, after: none) = context {
  let (width, space) = ((full - gutter) / 2, 1.1 * size)
  let tables = groups.map(group => block(width: width, spacing: 0pt, inset: (top: space), small-table(group, width, size) + after))
  let heights = tables.map(each => measure(each).height)
  let room = calc.max(0pt, bottom - here().position().y - 2pt)
  block(width: 100%, height: 0pt, spacing: 0pt) // or `here` would move to the next page with the first tables
  while tables != () {
    let left = fitting(heights, room)
    if left == 0 and room < bottom - top {
      room = bottom - top
      continue
    }
    left = calc.max(left, 1)
    let count = left + fitting(heights.slice(left), room)
    let tallest(split) = calc.max(heights.slice(0, split).sum(), heights.slice(split, count).sum(default: 0pt))
    left = range(1, count + 1).sorted(key: tallest).first()
    let sides = (tables.slice(0, left), tables.slice(left, count)).map(each => each.join())
    block(spacing: 0pt, breakable: false, grid(columns: (width, width), column-gutter: gutter, ..sides))
    (tables, heights, room) = (tables.slice(count), heights.slice(count), bottom - top)
  }
}
