// Two sides of one sheet that measure how far a printer puts the back from the front.
#import "/style.typ": *

#let (right-by, down-by) = data.offset.map(it => it * 1mm)
#let reach = 10 // millimetres each way

#show: base.with("Calibration for two-sided cards")
#set page(width: paper-width, height: paper-height, margin: 0pt)
#set text(11pt)

#let from-centre(x, y, body) = place(center + horizon, dx: x, dy: y, body)
#let instructions(title, body) = place(top + left, dx: 25mm, dy: 25mm, block(width: paper-width - 50mm, {
  block(bookmarked(title, text(20pt, weight: "black", title)))
  body
}))

#page({
  instructions("Calibration: front")[
    + Print this sheet on both sides, at 100% (“actual size”), with the paper and the flip that you will use for the cards.
    + Check that the bar at the foot is 100 mm long. If it is not, the printer is scaling the page.
    + Turn the sheet over.
  ]
  from-centre(0mm, 0mm, line(length: 130mm, stroke: 0.8pt))
  from-centre(0mm, 0mm, line(length: 130mm, angle: 90deg, stroke: 0.8pt))
  from-centre(0mm, 100mm, rect(width: 100mm, height: 2mm, fill: black))
  from-centre(0mm, 105mm, "100 mm")
})

#page({
  instructions("Calibration: back")[
    + Hold the sheet to a light, with this side towards you and these words upright.
    + Read where the cross on the front meets each scale, in millimetres.
    + Add the two readings to the offset that this sheet was printed with, which is
      #strong(data.offset.map(it => str(calc.round(it, digits: 2))).join(",")), and build with
      #box(`--back-offset RIGHT,DOWN`).
  ]
  let on-scale(x, y, body) = from-centre(x + right-by, y + down-by, body)
  set text(7pt)
  for step in range(-2 * reach, 2 * reach + 1) {
    let length = if calc.rem(step, 10) == 0 { 7mm } else if calc.even(step) { 4.5mm } else { 2mm }
    on-scale(step * 0.5mm, -40mm, line(length: length, angle: 90deg, stroke: 0.3pt))
    on-scale(40mm, step * 0.5mm, line(length: length, stroke: 0.3pt))
    if calc.rem(step, 10) == 0 {
      let reading = if step > 0 { "+" } + str(calc.quo(step, 2))
      on-scale(step * 0.5mm, -46mm, reading)
      on-scale(47.5mm, step * 0.5mm, reading)
    }
  }
  on-scale(-20mm, -40mm, text(10pt, weight: "bold", "RIGHT"))
  on-scale(40mm, -15mm, text(10pt, weight: "bold", "DOWN"))
})
