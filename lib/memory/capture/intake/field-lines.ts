import { scanValue, skipSpace } from './json-syntax.js';
import { countLineBreaks } from './text-window.js';

interface Place {
  readonly at: number;
  readonly line: number;
  members?: Map<string, Place>;
}

/** Gives the line of a field such as `events[3].at` in valid JSON. For a missing field, that of its parent. */
export function fieldLines(json: string, firstLine: number): (field?: string) => number {
  const root: Place = { at: 0, line: firstLine };
  return (field = '') => {
    let place = root;
    for (const step of field.match(/[^.[\]]+/g) ?? []) {
      place.members ??= membersOf(json, place);
      const member = place.members.get(step);
      if (!member) break;
      place = member;
    }
    return place.line;
  };
}

function membersOf(json: string, parent: Place): Map<string, Place> {
  const members = new Map<string, Place>();
  const opener = json[parent.at];
  if (opener !== '{' && opener !== '[') return members;
  let last = parent;
  for (let at = skipSpace(json, parent.at + 1); !'}]'.includes(json.charAt(at)); ) {
    let name = String(members.size);
    if (opener === '{') {
      const keyEnd = scanValue(json, at).at;
      name = json.slice(at + 1, keyEnd - 1);
      at = skipSpace(json, skipSpace(json, keyEnd) + 1);
    }
    last = { at, line: last.line + countLineBreaks(json.slice(last.at, at)) };
    members.set(name, last);
    at = skipSpace(json, scanValue(json, at).at);
    if (json[at] === ',') at = skipSpace(json, at + 1);
  }
  return members;
}
