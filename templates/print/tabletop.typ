// A deck sheet for Tabletop Simulator: cards edge to edge, and in the last place what a hidden card shows.
#import "/style.typ": *
#import "/card.typ": back, front, height, width

#show: base.with(data.about.title)
#set page(width: width * data.columns, height: height * data.rows, margin: 0pt, fill: white)

#for (at, face) in data.faces.enumerate() {
  place(dx: width * calc.rem(at, data.columns), dy: height * calc.quo(at, data.columns), front(face))
}
#place(bottom + right, back(data.faces.first().deck))
