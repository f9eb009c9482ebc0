/** A whole picture. Its own white ground keeps it readable on a dark page. */
export function picture(width: number, height: number, title: string, parts: readonly string[]): string {
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13">`,
    `<title>${escaped(title)}</title>`,
    rectangle(0, 0, width, height, 'white'),
    ...parts,
    '</svg>\n',
  ].join('\n');
}

/** A line across a panel, with its value to the left. */
export function gridLine(y: number, width: number, value: string): string {
  return rectangle(0, y, width, 1, '#dddddd') + label(-6, y + 4, value, 'text-anchor="end"');
}

export function rectangle(x: number, y: number, width: number, height: number, fill: string): string {
  return `<rect x="${x.toFixed(1)}" y="${y.toFixed(1)}" width="${width.toFixed(1)}" height="${height.toFixed(1)}" fill="${fill}"/>`;
}

export function label(x: number, y: number, text: string, attributes = ''): string {
  return `<text x="${x}" y="${y}" ${attributes}>${escaped(text)}</text>`;
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
}
