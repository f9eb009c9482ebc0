import { compact, type Finding, findValues } from './detector.js';

const LINK = String.raw`(?:[ _-]?(?:number|num|no|nr)\b)?[\s"'\\:=#.]{0,6}(?:(?:is|was|は)[\s"':]{0,3})?`;

/** Builds a search for values that only their label gives away, such as `passport no. X1234567`. */
export function labelledValues(labels: string, value: string): (text: string) => Finding[] {
  const pattern = new RegExp(String.raw`(?<![a-z])(?:${labels})${LINK}(${value})(?!\w|[.-]\d)`, 'gi');
  return (text) => findValues(text, pattern).map((found) => ({ ...found, identity: compact(found.identity) }));
}
