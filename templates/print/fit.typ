// Finds the largest type in which each card's text fits, and splits what fits in none. It prints nothing.
#import "/style.typ": *
#import "/card.typ": *
#import "/passages.typ": cut, running, strung

#show: base.with("Fitting")

#let whole-words(string, size, width) = too-wide(string, width, size, weight: "bold") == ()

// The largest count from `low` to `high` for which `holds`; `low` if there is none.
#let most(low, high, holds) = {
  while low < high {
    let middle = calc.quo(low + high + 1, 2)
    if holds(middle) { low = middle } else { high = middle - 1 }
  }
  low
}

#let title-size(card) = {
  let width = title-width(card)
  let fits(size, height) = (
    whole-words(card.heading, size, width) and measure(block(width: width, title-text(card, size))).height <= height
  )
  // One line is worth a slightly smaller size.
  let found = title-sizes.slice(0, 4).find(size => fits(size, size))
  if found == none { found = title-sizes.find(size => fits(size, calc.max(size * 1.8, 8mm * unit))) }
  if found == none { title-sizes.last() } else { found }
}

// No card holds more letters than this, so no more need be measured.
#let capacity = int(data.width * data.height / 1.2)

// A block as two, the first of which is as long as `fits` allows. It ends after an item of a list if it can, and at a
// space unless `anywhere`.
#let divided(part, fits, anywhere) = {
  let whole = part.lead + if part.body == none { part.text } else { strung(part.body) }
  let letters = whole.matches(regex("(?s)^.{0," + str(capacity) + "}")).first().text.clusters()
  let halves(at) = {
    let in-lead = calc.min(at, part.lead.len())
    let (first, second) = if part.body == none {
      ((text: part.text.slice(0, at - in-lead)), (text: part.text.slice(at - in-lead)))
    } else { cut(part.body, at - in-lead).map(half => (body: half, text: running(half))) }
    ((..part, ..first, lead: part.lead.slice(0, in-lead)), (..part, ..second, lead: part.lead.slice(in-lead), badge: none))
  }
  let start(count) = letters.slice(0, count).sum(default: "")
  let taken = start(most(int(anywhere and letters != ()), letters.len(), count => fits(halves(start(count).len()).first())))
  let item-end = taken.matches("\n").at(-1, default: none)
  if item-end != none and item-end.end > taken.len() * 0.6 { return halves(item-end.end) }
  let space = taken.matches(regex("[ \n]")).at(-1, default: none)
  if space != none and (anywhere or space.end > part.lead.len() + 20) { halves(space.end) } else if anywhere {
    halves(taken.len())
  }
}

// A letter is about 0.45 em wide, and a line 1.16 em high. Each paragraph and item of a list ends part-way along a line.
#let likely-height(card, size) = {
  let lines = card.blocks.map(it => {
    let ends = 1 + if it.body == none { 0 } else { it.body.items.len() }
    (it.lead.len() + it.text.len()) * 0.45 * (size / inner) + 0.8 * ends
  })
  lines.sum(default: 0) * 1.16 * size
}

#let height-of(card, deck, blocks, size, first) = {
  if blocks.map(it => it.lead.len() + it.text.len()).sum(default: 0) > 4 * capacity { return float.inf * 1pt }
  measure(body(card, deck, blocks, size, first)).height
}

// Whether the card's text is all of one size, so that its height grows at least as fast as that size does.
#let is-all-text(card) = card.picture == none and card.stats == () and card.blocks.all(it => it.kind not in ("key", "note"))

// The type of the card's text, if it fits in any.
#let text-size(card, deck, room) = {
  let sizes = text-sizes(card)
  let needed(at) = height-of(card, deck, card.blocks, sizes.at(at), true)
  let suits(at) = needed(at) <= room and card.blocks.all(part => {
    whole-words(part.lead + " " + part.text, sizes.at(at) * enlarged(part), text-width(card, true))
  })
  let is-full(at) = is-all-text(card) and needed(at) * (sizes.at(at - 1) / sizes.at(at)) > room
  // Measuring is slow, so it starts from a guess.
  let at = sizes.position(size => likely-height(card, size) <= room)
  if at == none { at = sizes.len() - 1 }
  if suits(at) {
    while at > 0 and not is-full(at) and suits(at - 1) { at -= 1 }
    return sizes.at(at)
  }
  let found = range(at + 1, sizes.len()).find(suits)
  if found != none { sizes.at(found) } else if needed(-1) <= room { sizes.last() }
}

// The blocks of each of the cards that text too long for one takes.
#let run-on(card, deck, size, room) = {
  let fits(blocks, first) = height-of(card, deck, blocks, size, first) <= room
  let (found, rest) = ((), card.blocks)
  // A `while` loop would be stopped by Typst after 10,000 turns.
  for _ in range(rest.map(it => it.lead.len() + it.text.len() + 1).sum(default: 0) + 2) {
    let first = found == ()
    let count = most(0, calc.min(rest.len(), 60), count => fits(rest.slice(0, count), first))
    let taken = rest.slice(0, count)
    rest = rest.slice(count)
    if rest != () {
      let must = taken == () and not (first and (card.picture != none or card.stats != ()))
      let halves = divided(rest.first(), part => fits((..taken, part), first), must)
      if halves != none {
        taken.push(halves.first())
        rest.first() = halves.last()
        if rest.first().lead + rest.first().text == "" { rest = rest.slice(1) }
      }
    }
    found.push(taken)
    if rest == () { break }
  }
  found
}

#let faces(card, deck) = {
  let title-size = title-size(card)
  let room = room(card, deck, title-size)
  let (size, parts) = (text-size(card, deck, room), (card.blocks,))
  if size == none {
    size = text-sizes(card).last()
    parts = run-on(card, deck, size, room)
  }
  parts.map(blocks => (blocks: blocks, size: size.pt(), title_size: title-size.pt()))
}

#context for each in data.cards [#metadata(faces(each.card, data.decks.at(each.deck))) <fitted>]
