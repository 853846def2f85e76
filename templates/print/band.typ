// The coloured band at the head of a section.
#import "/style.typ": *

#let band(group, colours, width, size) = block(
  width: 100%,
  fill: colours.band,
  stroke: if look.save_ink { (top: 1.4pt + ink, bottom: 0.5pt + ink) },
  inset: (x: 5pt, y: 4.6pt),
  {
    set text(fill: colours.on-band, size: size + 2.5pt, weight: "bold")
    grid(
      columns: (1fr, auto),
      column-gutter: 1em,
      align: bottom,
      {
        let shown = counter("band " + group.anchor) // a band is repeated on each page of its table
        shown.step()
        context {
          set heading(bookmarked: shown.get() == (1,))
          bookmarked(group.title, text(size + 2.5pt, words(group.title, width * 0.55)))
        }
      },
      {
        set text(size + 0.5pt, weight: "semibold")
        let notes = (group.house_rule, if group.dice != "" { "Roll " + group.dice } else { "" }).filter(it => it != "")
        context box(width: calc.min(width * 0.38, measure(notes.join("    ")).width + 1pt), notes.join("    "))
      },
    )
  },
)
