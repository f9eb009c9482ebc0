import { ModifierFlags } from 'typescript/ast';
import { SymbolFlags } from 'typescript/sync';
import { ALWAYS, type Presence, REQUIRED } from '../surface.js';

const HIDDEN = ModifierFlags.Private | ModifierFlags.Protected;
const opposite = (presence: Presence): Presence => (presence === ALWAYS ? REQUIRED : ALWAYS);

/**
 * Adds an export's members, as `name.field`, `name(1)` for an argument and `name()` for a result. An exported type is
 * listed once, under its name, and a type of another package is only named.
 */
export function typeReader({ checker, surface, exported, ownFolder }) {
  const readAs = new Map();
  const inside = new Set();
  const isOwn = ({ declarations }) =>
    declarations.some(({ path }) => path.toLowerCase().startsWith(ownFolder.toLowerCase()));
  const isPublic = ({ name, declarations }) =>
    !/^(#|__)/.test(name) && !(declarations[0].resolve().modifierFlags & HIDDEN);

  /** With no `presence`, it is read only if nothing has led to it. */
  function readExport(symbol, presence?: Presence): void {
    const earlier = readAs.get(symbol) ?? [];
    if (presence ? earlier.includes(presence) : earlier.length > 0) return;
    readAs.set(symbol, [...earlier, presence]);
    const name = exported.get(symbol);
    if (symbol.flags & SymbolFlags.Value) {
      const value = checker.getTypeOfSymbol(symbol);
      for (const signature of value.getConstructSignatures()) readArguments(name, signature, REQUIRED);
      readShape(name, value, ALWAYS);
    }
    if (symbol.flags & SymbolFlags.Type) {
      // Nobody writes out an instance of a class, so its members are outputs wherever it goes.
      const own = symbol.flags & SymbolFlags.Class ? ALWAYS : (presence ?? ALWAYS);
      readShape(name, checker.getDeclaredTypeOfSymbol(symbol), own);
    }
  }

  function read(name: string, type, presence: Presence): void {
    const symbol = [type.getAliasSymbol(), type.getSymbol()].find((candidate) => exported.has(candidate));
    if (symbol) {
      surface.add(name, symbol.name);
      readExport(symbol, presence);
    } else if (inside.has(type)) {
      surface.add(name, 'recursive');
    } else {
      inside.add(type);
      readShape(name, type, presence);
      inside.delete(type);
    }
  }

  function readShape(name: string, type, presence: Presence): void {
    surface.add(name);
    const symbol = type.getSymbol();
    if (type.isUnionType()) {
      readUnion(name, type.getTypes(), presence);
    } else if (!type.isObjectType() && !type.isIntersectionType()) {
      surface.add(name, type.isBooleanLiteralType() ? 'boolean' : checker.typeToString(type));
    } else if (symbol && !symbol.name.startsWith('__') && !isOwn(symbol)) {
      readForeign(name, type, presence);
    } else {
      readMembers(name, type, presence);
    }
  }

  function readUnion(name: string, types, presence: Presence): void {
    for (const type of types) {
      if (checker.typeToString(type) === 'undefined') continue;
      const tag = type.isObjectType() && !exported.has(type.getSymbol()) && tagOf(type);
      read(tag ? `${name}<${tag}>` : name, type, presence);
    }
  }

  function tagOf(type): string | undefined {
    const field = type.getProperty('type');
    const tag = field && checker.getTypeOfSymbol(field);
    return (tag?.isUnionType() ? tag.getTypes()[0] : tag)?.value;
  }

  function readForeign(name: string, type, presence: Presence): void {
    const kind = type.getSymbol().name.replace('ReadonlyArray', 'Array');
    surface.add(name, kind);
    if (kind === 'Promise') read(name, checker.getTypeArguments(type)[0], presence);
    else if (/^Array$|Iterable|Generator/.test(kind)) read(`${name}[]`, checker.getTypeArguments(type)[0], presence);
  }

  function readMembers(name: string, type, presence: Presence): void {
    for (const signature of type.getCallSignatures()) {
      readArguments(name, signature, opposite(presence));
      read(`${name}()`, signature.getReturnType(), presence);
    }
    for (const member of type.getProperties()) {
      const isMapped = member.declarations.length === 0 && member.name !== 'prototype';
      if (!isMapped && !(isOwn(member) && isPublic(member))) continue;
      surface.add(`${name}.${member.name}`, !(member.flags & SymbolFlags.Optional) && presence);
      read(`${name}.${member.name}`, checker.getTypeOfSymbol(member), presence);
    }
  }

  function readArguments(name: string, signature, presence: Presence): void {
    signature.getParameters().forEach((parameter, position) => {
      const node = parameter.declarations[0]?.resolve();
      const isOptional = !node || node.dotDotDotToken || checker.isOptionalParameter(node);
      surface.add(`${name}(${position + 1})`, !isOptional && presence);
      read(`${name}(${position + 1})`, checker.getTypeOfSymbol(parameter), presence);
    });
  }

  return readExport;
}
