// The look of one card, front and back. fit.typ measures these same parts, so a change here is fitted too.
#import "/style.typ": *
#import "/passages.typ": before-list, has-list, list-of, only-list

#let (width, height) = (data.width * 1mm, data.height * 1mm)
#let lying = width > height
#let unit = clamp(calc.sqrt(data.width * data.height) / 75, 0.6, 1.25) // 1 for a poker card
#let margin = calc.max(2.6mm, 4mm * unit)
#let inner = width - 2 * margin
#let no-bleed = (left: 0pt, right: 0pt, top: 0pt, bottom: 0pt)

// The sizes to try, largest first. The last is the least that is legible.
#let steps(from, to) = range(int(calc.max(from, to) * 2), int(to * 2) - 1, step: -1).map(it => it * 0.5pt)
#let is-brief(card) = card.blocks.map(it => it.lead.len() + it.text.len()).sum(default: 0) < 170
#let text-sizes(card) = steps(calc.max(8.5, unit * if card.stats != () or is-brief(card) { 12 } else { 10 }), 6.5)
#let title-sizes = steps(calc.max(10, unit * if lying { 17 } else { 13.5 }), 7)

#let roll-text(card) = {
  let size = if card.roll.clusters().len() <= 3 { 23pt } else if card.roll.clusters().len() <= 5 { 16pt } else { 11pt }
  text(size * unit, weight: "black", card.roll)
}

// Needs context.
#let title-width(card) = inner - if card.roll == "" { 0pt } else { measure(roll-text(card)).width + 4.5mm * unit }

#let title-text(card, size) = context {
  set par(leading: 0.36em)
  text(size, weight: "bold", with-breaks(card.heading, title-width(card), size))
}

// Here and in `front`, a grid would set its cells twice: once to learn their height.
#let head(card, deck, title-size, bleed: no-bleed, bookmark: false) = {
  let colours = shades(deck.colours)
  let title = title-text(card, title-size)
  if bookmark { title = bookmarked((card.roll + " " + card.title).trim(), title, level: 2) }
  set text(fill: colours.on-band)
  let rule = block(width: 4.5mm * unit, align(center, line(angle: 90deg, length: 7mm * unit, stroke: 0.4pt + colours.on-band)))
  block(
    width: width,
    fill: colours.band,
    outset: (..bleed, bottom: 0pt),
    inset: (x: margin, top: margin * 0.95, bottom: margin * 0.7),
    context {
      set align(horizon)
      stack(
        dir: ltr,
        block(height: if lying { 4.5mm } else { 8mm } * unit),
        ..if card.roll != "" { (roll-text(card), rule) },
        block(width: title-width(card), title),
      )
    },
  )
  if look.save_ink { pad(x: margin, line(length: 100%, stroke: 1.2pt)) }
}

#let stat-size(card) = {
  let longest = calc.max(1, ..card.stats.map(stat => stat.text.clusters().len()))
  clamp((inner / card.stats.len() - 2.5mm) / longest / 0.62, 7pt, 21pt * unit)
}

#let stats(card, colours) = grid(
  columns: (1fr,) * card.stats.len(),
  column-gutter: 1.2mm,
  align: center,
  fill: colours.tint,
  stroke: if look.save_ink { 0.4pt + colours.line },
  inset: (x: 0.5mm, y: 1.5mm),
  ..card.stats.map(stat => layout(room => stack(
    spacing: 1.6mm,
    text(7.5pt, weight: "semibold", fill: colours.strong, words(stat.lead, room.width)),
    text(stat-size(card), weight: "black", words(stat.text, room.width)),
  ))),
)

// A title that stands in the text is the larger, the shorter it is.
#let enlarged(part) = if part.kind != "title" { 1 } else { clamp(60 * unit * unit / (part.text.len() + 10), 1, 2) }

#let paragraph(part, colours, width, size) = par({
  if part.badge != none {
    text(calc.max(6pt, size * 0.9), badge(part.badge, width))
    h(0.25em)
    " "
  }
  if part.kind == "flavour" { flavour(part.text, width) } else if part.kind == "title" {
    text(size * enlarged(part), weight: "semibold", words(part.text, width))
  } else if part.kind == "label" {
    text(weight: "bold", fill: colours.strong, words(part.text, width))
  } else {
    set text(fill: faint) if part.kind in ("note", "key")
    set text(calc.max(6.5pt, size * 0.9)) if part.kind == "note"
    before-list(part, colours, width)
  }
})

// A picture stands above the text, or beside it on a card that lies on its long edge.
#let picture-side = if lying { inner * 0.3 } else { height * 0.22 }
#let text-width(card, first) = inner - if lying and first and card.picture != none { picture-side + 2mm } else { 0pt }

#let picture(card, height) = image("/" + look.pictures.at(card.picture), width: 100%, height: height, alt: card.title)

// What lies between head and foot. Given the height that is to `spare`, it stretches to the foot.
#let body(card, deck, blocks, size, first, spare: none) = {
  let colours = shades(deck.colours)
  let width = text-width(card, first)
  let (pictured, fill) = (first and card.picture != none, spare != none)
  let (main, keys) = (blocks.filter(it => it.kind != "key"), blocks.filter(it => it.kind == "key"))
  set text(size)
  // The smallest type is also set closer, since all that is left to try is a second card.
  let (leading, spacing) = if size < 7pt { (0.43em, 0.72em) } else { (0.5em, 0.95em) }
  set par(leading: leading, spacing: spacing)
  set block(spacing: spacing)
  block(width: width, {
    if pictured and not lying {
      let side = calc.min(picture-side + if fill { spare } else { 0pt }, inner * 0.75)
      block(width: 100%, height: side, if fill { picture(card, side) })
    }
    if first and card.stats != () { block(stats(card, colours)) }
    let alone = main != () and main.first().kind == "title" and main.slice(1).all(it => it.kind == "label")
    if fill and alone and not pictured { v(0.8fr) }
    for (at, part) in main.enumerate(start: 1) {
      set align(center) if alone and part.text.len() < 100
      if not only-list(part) or part.badge != none { paragraph(part, colours, width, size) }
      if has-list(part) { list-of(part.body, colours, width) }
      if part.kind == "flavour" and at < main.len() { line(length: 100%, stroke: 0.4pt + colours.line) }
    }
    if fill { v(1fr) }
    if keys != () {
      let size = if card.stats == () { clamp(size * 0.8, 6.5pt, 7.5pt) } else { 6.5pt }
      set text(size)
      set par(spacing: 0.72em)
      block(for part in keys { paragraph(part, colours, width, size) })
    }
  })
}

#let foot-height = margin * 0.8 + 11pt
#let body-inset = (x: margin, top: margin * 0.8, bottom: 4.5pt)

// The body in all the height that it is given, of which a picture takes what the text leaves.
#let stretched(card, deck, blocks, size, first) = {
  let body = body.with(card, deck, blocks, size, first)
  if not first or card.picture == none { return block(width: width, inset: body-inset, body(spare: 0pt)) }
  block(width: width, height: 1fr, inset: body-inset, layout(room => {
    body(spare: calc.max(0pt, room.height - measure(body()).height))
    if lying { place(top + right, box(width: picture-side, picture(card, room.height))) }
  }))
}

#let pack-title = data.about.title
#let foot(deck, number, count) = context {
  let colours = shades(deck.colours)
  set text(6pt, fill: faint)
  // Not `shortened`: to measure a `context` that is also printed makes Typst set all the cards twice.
  let aside(size) = if count > 1 { strong[#number of #count#if number < count [ →]] } else if deck.dice != "" {
    start-of(deck.dice, inner / 3, size)
  } else { start-of(pack-title, inner * 0.7, size) }
  pad(x: margin, block(width: 100%, stroke: (top: 0.4pt + colours.line), inset: (top: 4.5pt), {
    text(weight: "semibold", fill: colours.strong, shortened(deck.title, inner - measure(aside(text.size)).width - 6pt))
    h(1fr)
    aside(6pt)
  }))
}

// The height that the body may take. Needs context.
#let room(card, deck, title-size) = (
  height - measure(block(width: width, { set block(spacing: 0pt); head(card, deck, title-size) })).height
    - foot-height - body-inset.top - body-inset.bottom
)

#let front(face, bleed: no-bleed, bookmark: false) = {
  let (card, fit, deck) = (face.card, face.fit, data.decks.at(face.deck))
  set block(spacing: 0pt)
  block(width: width, height: height, inset: (bottom: foot-height), breakable: false, {
    head(card, deck, fit.title_size * 1pt, bleed: bleed, bookmark: bookmark and face.number == 1)
    stretched(card, deck, fit.blocks, fit.size * 1pt, face.number == 1)
    place(top, dy: height - foot-height, foot(deck, face.number, face.count))
  })
}

// A back keeps its design well inside the edge, where a sheet that is a little out of true won't show.
#let back(deck-number, bleed: no-bleed) = {
  let deck = data.decks.at(deck-number)
  let colours = shades(deck.colours)
  let frame = margin * 1.15
  let room = width - 2 * frame - 5mm * unit
  let lines(string, most) = {
    let letters = string.clusters()
    words(if letters.len() > most { letters.slice(0, most - 1).join() + "…" } else { string }, room)
  }
  let most = int(data.width * data.height / 60)
  set text(fill: colours.on-band)
  set par(leading: 0.42em)
  block(width: width, height: height, fill: colours.band, outset: bleed, inset: frame, breakable: false, {
    block(width: 100%, height: 100%, stroke: 0.8pt + colours.on-band, inset: 0.9mm, {
      block(width: 100%, height: 100%, stroke: 0.3pt + colours.on-band, inset: 1.5mm * unit, {
        set align(center + horizon)
        stack(
          spacing: 3.6mm * unit,
          text(if deck.title.len() > 30 { 11pt } else { 17pt } * unit, weight: "black", lines(deck.title, most)),
          line(length: 12mm * unit, stroke: 0.8pt + colours.on-band),
          text(calc.max(6pt, 8.5pt * unit), weight: "semibold", lines(pack-title, most)),
        )
      })
    })
  })
}

#let all-round(length) = (left: length, right: length, top: length, bottom: length)
