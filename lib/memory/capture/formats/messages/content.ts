import { isDefined } from '../../../collections.js';
import { isRecord } from '../../../json.js';
import type { LeaveOut } from '../format.js';
import { type Fields, fieldsIn, keywordIn, textIn } from '../values.js';

const TEXT_TYPES = new Set(['text', 'input_text', 'output_text', 'summary_text', 'reasoning_text', 'textblock']);
const MEDIA: readonly (readonly [name: RegExp, what: string])[] = [
  [/^(?:(?:input|output)_)?image(?:[_-](?:url|data|file|file-id|file-reference))?$|^computer_screenshot$/, 'image'],
  [/^(?:(?:input|output)_)?audio$/, 'audio clip'],
  [/^video(?:_url)?$/, 'video'],
  [
    /^(?:input_|reasoning-)?file(?:-(?:data|url|id|reference))?$|^(?:document|media|text-plain|container_upload)$/,
    'file',
  ],
];
/** What tells an attachment from a tool's own record that happens to have the type `file`. */
const PAYLOAD =
  /^(?:source|data|base64|bytes|image|file|file_?(?:id|data|url)|image_url|input_audio|m(?:edia|ime)_?type|providerReference)$/i;

/** A string, one block or a list of them, as a list. */
export function blocksIn(content: unknown): unknown[] {
  return Array.isArray(content) ? content : content === undefined || content === null ? [] : [content];
}

/** The text of a block that is plain text. */
export function textOfBlock(block: unknown): string | undefined {
  if (!isRecord(block)) return typeof block === 'number' ? String(block) : textIn(block);
  return TEXT_TYPES.has(keywordIn(block.type) ?? 'text') ? textIn(block.text) : undefined;
}

/** What to report a block as, if it is an attachment. Bedrock names a block by its one key. */
export function mediumOf(block: Fields): string | undefined {
  const name = keywordIn(block.type) ?? Object.keys(block)[0] ?? '';
  const medium = MEDIA.find(([pattern]) => pattern.test(name))?.[1];
  return medium === 'file' && textIn(block.mediaType ?? block.mimeType)?.startsWith('image') ? 'image' : medium;
}

/** What a tool gave, as text: its text blocks line by line, and any other value as JSON. */
export function outputText(output: unknown, leaveOut: LeaveOut): string {
  const blocks = blocksIn(output);
  if (!blocks.some((block) => isRecord(block) && isBlock(block))) {
    return typeof output === 'string' || blocks.length === 0 ? blocks.join('') : JSON.stringify(output);
  }
  const texts = blocks.map((block) => {
    const fields = fieldsIn(block);
    if (!isAttachment(fields)) return textOfBlock(block) ?? JSON.stringify(fields.json ?? block);
    leaveOut(mediumOf(fields) ?? 'file');
    return undefined;
  });
  return texts.filter(isDefined).join('\n');
}

function isBlock(block: Fields): boolean {
  const keys = Object.keys(block).filter((key) => key !== 'type');
  if (keys.length === 1 && keys[0] === 'json') return true;
  return isAttachment(block) || (textOfBlock(block) !== undefined && ('type' in block || keys.length === 1));
}

function isAttachment(block: Fields): boolean {
  if (!mediumOf(block)) return false;
  const holder = 'type' in block ? block : fieldsIn(Object.values(block)[0]);
  return (block.type === 'image' && 'url' in block) || Object.keys(holder).some((key) => PAYLOAD.test(key));
}
