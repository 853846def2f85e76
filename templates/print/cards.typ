// Sheets of cards, with crop marks, and their backs.
#import "/style.typ": *
#import "/card.typ": all-round, back, front, height, width

#let sheet = data.sheet
#let bleed = all-round(data.bleed * 1mm)
#let whole = if data.folded { 2 * width } else { width }

#show: base.with(data.about.title + ": cards")
#set page(width: sheet.width * 1mm, height: sheet.height * 1mm, margin: 0pt)

#let put(spot, body) = place(
  top + left,
  dx: spot.x * 1mm - whole / 2,
  dy: spot.y * 1mm - height / 2,
  rotate(spot.turn * 1deg, box(width: whole, height: height, body)),
)

#let crop-marks = for mark in sheet.marks {
  place(top + left, line(
    start: mark.start.map(it => it * 1mm),
    end: mark.end.map(it => it * 1mm),
    stroke: (thickness: 0.6pt, paint: black, dash: if mark.fold { (1.5pt, 1.5pt) }),
  ))
}

#let placed(face, opens-deck) = {
  if opens-deck { place(hide(heading(level: 1, data.decks.at(face.deck).title))) }
  if data.folded {
    place(front(face, bleed: (..bleed, right: 0pt), bookmark: true))
    place(dx: width, pdf.artifact(back(face.deck, bleed: (..bleed, left: 0pt))))
  } else { front(face, bleed: bleed, bookmark: true) }
}

// Without bleed, backs still overlap the block's outer edge a little, in case the sheet slips.
#let slip(spot, face) = put(spot, pdf.artifact(block(
  width: width,
  height: height,
  outset: 1.5mm,
  fill: shades(data.decks.at(face.deck).colours).band,
)))

#if data.faces == () { pad(20mm, [#words(data.about.title, 150mm) has nothing to print on cards.]) }

#for (number, faces) in data.faces.chunks(sheet.fronts.len()).enumerate() {
  page({
    for (at, (spot, face)) in sheet.fronts.zip(faces).enumerate() {
      let before = number * sheet.fronts.len() + at - 1
      put(spot, placed(face, before < 0 or data.faces.at(before).deck != face.deck))
    }
    pdf.artifact({
      // On perforated sheets a grey outline would show beside the tear.
      let outline = rect(width: 100%, height: 100%, stroke: 0.25pt + if data.perforated { white } else { luma(70%) })
      if data.bleed == 0 { for (spot, _) in sheet.fronts.zip(faces) { put(spot, outline) } }
      crop-marks
    })
  })
  if sheet.backs != () {
    page({
      if data.bleed == 0 { for (spot, face) in sheet.backs.zip(faces) { slip(spot, face) } }
      for (spot, face) in sheet.backs.zip(faces) { put(spot, pdf.artifact(back(face.deck, bleed: bleed))) }
    })
  }
}
