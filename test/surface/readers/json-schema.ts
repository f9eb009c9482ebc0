import type { Presence, Surface } from '../surface.js';

/** Adds a schema's types, values and fields. One that has a name is listed once, under that name. */
export function schemaReader(surface: Surface, presence: Presence, named = {}) {
  const seen = new Set<string>();

  function read(name: string, schema): void {
    surface.add(name, ...valuesOrTypes(schema));
    if (schema.$ref) readNamed(name, schema.$ref.split('/').at(-1));
    for (const [field, part] of Object.entries(schema.properties ?? {})) read(`${name}.${field}`, part);
    for (const field of schema.required ?? []) surface.add(`${name}.${field}`, presence);
    if (schema.items) read(`${name}[]`, schema.items);
    if (Object.keys(schema.additionalProperties ?? {}).length > 0) read(`${name}.*`, schema.additionalProperties);
    for (const part of schema.allOf ?? []) read(name, part);
    readVariants(name, schema.oneOf ?? schema.anyOf ?? []);
  }

  function readNamed(name: string, target: string): void {
    surface.add(name, target);
    if (seen.has(target)) return;
    seen.add(target);
    read(target, named[target]);
  }

  function readVariants(name: string, variants): void {
    const objects = variants.filter(({ properties }) => properties);
    for (const variant of variants) {
      const isOneOfMany = objects.length > 1 && objects.includes(variant);
      read(isOneOfMany ? `${name}<${tagOf(variant) ?? objects.indexOf(variant)}>` : name, variant);
    }
  }

  return read;
}

function valuesOrTypes(schema): string[] {
  const values = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  return values?.map((value) => JSON.stringify(value)) ?? [schema.type].flat();
}

/** The first value of the field that tells a variant from the others. */
function tagOf({ properties, required = [] }) {
  const tag = required.map((field) => properties[field]).find((field) => field.enum || field.const);
  return tag?.const ?? tag?.enum[0];
}
