// The design of a PDF. pdf.py defines the colours and settings before this, and appends the content.
#set document(title: settings.title, author: settings.author)
#set text(font: settings.fonts, size: settings.size, fill: ink, lang: settings.lang, region: settings.region)
#set text(top-edge: 0.8em, bottom-edge: -0.2em)
#set par(leading: settings.leading, spacing: settings.leading + 0.65em)
#set page(
  width: settings.width,
  height: settings.height,
  margin: settings.margin,
  footer: context text(8.5pt, muted, grid(
    columns: (1fr, auto),
    gutter: 2em,
    settings.title,
    counter(page).display("1 / 1", both: true),
  )),
)

#show heading: it => {
  let (size, colour, above) = ((16pt, deep, 22pt), (13pt, accent, 17pt), (11.5pt, deep, 15pt)).at(
    it.level - 1,
    default: (settings.size, muted, 13pt),
  )
  block(above: above, below: 9pt, sticky: true, text(size, colour, weight: "bold", it.body))
}
#show link: it => if type(it.dest) == location { it } else { text(accent, underline(offset: 2pt, it)) }
#show raw: set text(font: ("DejaVu Sans Mono", ..settings.fonts))
#show raw.where(block: false): it => highlight(fill: tint, extent: 1pt, it)
#show raw.where(block: true): it => block(width: 100%, fill: tint, inset: 9pt, radius: 2pt, it)
#show quote: it => block(
  width: 100%,
  stroke: (left: 2.25pt + accent),
  inset: (left: 12pt, right: 12pt, y: 3pt),
  above: 12pt,
  below: 12pt,
  text(muted, it.body),
)
#set list(indent: 4pt, body-indent: 10pt, spacing: settings.leading + 0.3em, marker: ("•", "–"))
#set enum(indent: 2pt, body-indent: 8pt, spacing: settings.leading + 0.3em)
#show list: set block(above: settings.leading + 0.4em)
#show enum: set block(above: settings.leading + 0.4em)
#set figure(numbering: none, gap: 8pt)
#show figure: set block(spacing: 14pt)
#show figure.caption: set text(9pt, muted)
#set footnote.entry(separator: line(length: 30%, stroke: 0.5pt + rule), indent: 0pt)
// The contents copy each heading, but should not copy its footnotes and pictures.
#let in-contents = state("in-contents", false)
#let note(number, body) = context if not in-contents.get() { footnote(numbering: _ => number, body) }
#show outline: it => {
  show image: none
  in-contents.update(true) + it + in-contents.update(false)
}
#show outline.entry: set block(above: 0.7em)

#let opening(title, subtitle, byline) = block(below: 16pt, {
  if title != none {
    set par(leading: 0.25em)
    block(width: 100%, stroke: (bottom: 1.5pt + accent), inset: (bottom: 10pt), text(26pt, deep, weight: "bold", title))
  }
  if subtitle != "" { block(above: 13pt, text(14pt, muted, subtitle)) }
  if byline != "" { block(above: 9pt, text(10pt, muted, byline)) }
})

#let task(done) = box(width: 0.8em, height: 0.8em, baseline: 0.05em, radius: 1pt, stroke: 0.7pt + muted, if done {
  place(curve(stroke: 1.1pt + accent, curve.move((18%, 52%)), curve.line((42%, 76%)), curve.line((84%, 24%))))
})

#let data-table(columns, align, size, header, cells) = context {
  set text(size)
  set par(leading: settings.leading * 0.7)
  let body = table(
    columns: columns,
    align: align,
    inset: (x: 0.55em, y: 0.55em),
    stroke: (_, _) => (y: 0.5pt + rule),
    fill: (_, y) => if y == 0 and header != () { deep } else if calc.even(y) { tint },
    ..if header != () { (table.header(..header.map(cell => text(white, weight: "bold", cell))),) },
    ..cells,
  )
  let is-long = cells.len() > 12 * columns.len() or measure(body, width: settings.width - 2 * settings.margin).height > 240pt
  block(above: 12pt, below: 14pt, breakable: is-long, body)
}
