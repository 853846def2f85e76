// A page for each face and each back, to save as an image.
#import "/style.typ": *
#import "/card.typ": all-round, back, front, height, width

#let bleed = data.bleed * 1mm

#show: base.with(data.about.title)
#set page(width: width + 2 * bleed, height: height + 2 * bleed, margin: 0pt, fill: white)

// The colour runs past the page, so that rounding to whole pixels leaves no pale edge.
#let edge = all-round(bleed + 1mm)
#for face in data.faces { page(place(dx: bleed, dy: bleed, front(face, bleed: edge))) }
#for deck in data.backs { page(place(dx: bleed, dy: bleed, back(deck, bleed: edge))) }
