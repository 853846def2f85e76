// A diagram of the boards, beside the text of its row or, if it is wide, beneath it.
#import "/style.typ": *

#let tones = (luma(86%), luma(68%), luma(77%))

#let drawn(diagram, side, colours) = box(width: diagram.width * side, height: diagram.height * side, {
  let put(area, body) = place(top + left, dx: area.x * side, dy: area.y * side, body)
  for board in diagram.boards { put(board, rect(width: board.width * side, height: board.height * side, fill: white)) }
  for area in if look.save_ink { () } else { diagram.shaded } {
    put(area, rect(width: side, height: side, fill: tones.at(area.tone)))
  }
  for board in diagram.boards {
    let (width, height, thin) = (board.width * side, board.height * side, 0.2pt + luma(50%))
    for x in range(1, board.width) { put(board, line(start: (x * side, 0pt), end: (x * side, height), stroke: thin)) }
    for y in range(1, board.height) { put(board, line(start: (0pt, y * side), end: (width, y * side), stroke: thin)) }
    put(board, rect(width: width, height: height, stroke: 0.9pt + ink))
  }
  for label in diagram.labels {
    let style = (
      edge: (size: 0.7 * side, fill: faint),
      board: (size: 1.5 * side, weight: "black", fill: colours.strong),
      player: (size: 0.7 * side),
      thing: (size: 0.8 * side, weight: "black"),
    ).at(label.kind)
    let words = text(..style, size: style.size * label.scale, label.text)
    put((x: label.x - 2, y: label.y - 1), box(width: 4 * side, height: 2 * side, align(center + horizon, words)))
  }
})

// `rules` sets the row's text in the width that it is given.
#let with-diagram(diagram, rules, colours, width) = {
  if diagram.boards == () { return rules(width) + par(words(diagram.description, width)) }
  let side = calc.min(2.7mm, width / diagram.width)
  let picture = figure(alt: diagram.description, drawn(diagram, side, colours))
  let key(width) = if diagram.key != "" { par(text(fill: faint, words(diagram.key, width))) }
  let beside = width - diagram.width * side - 3mm
  if beside < width / 2 { rules(width) + picture + key(width) } else {
    grid(columns: (beside, 1fr), column-gutter: 3mm, rules(beside) + key(beside), picture)
  }
}
