/** The fact of an input that a caller must give. It is the only fact that may be lost, and may not be gained. */
export const REQUIRED = 'required';
/** The fact of an output that is never absent. */
export const ALWAYS = 'always';
export type Presence = typeof REQUIRED | typeof ALWAYS;

/** Public names, each with what a caller may rely on. As text, one a line: `name: fact | fact`. */
export class Surface {
  private readonly facts = new Map<string, Set<string>>();

  static parse(text: string): Surface {
    const surface = new Surface();
    for (const line of text.split('\n').filter(Boolean)) {
      const [name, facts] = line.split(/: (.*)/);
      surface.add(name, ...(facts?.split(' | ') ?? []));
    }
    return surface;
  }

  /** Passes over facts that are false or absent. */
  add(name: string, ...facts: (string | false | undefined)[]): void {
    this.facts.set(name, new Set([...(this.facts.get(name) ?? []), ...facts.filter(Boolean)]));
  }

  /** What would stop a program that was written against `earlier`. */
  breaksSince(earlier: Surface): string[] {
    const lost = [...earlier.facts].flatMap(([name, facts]) => {
      const kept = this.facts.get(name);
      if (!kept) return [`${name} is gone`];
      return [...facts].filter((fact) => fact !== REQUIRED && !kept.has(fact)).map((fact) => `${name} lost ${fact}`);
    });
    const demanded = [...this.facts]
      .filter(([name, facts]) => facts.has(REQUIRED) && !earlier.facts.get(name)?.has(REQUIRED))
      // Nobody calls what is new, so it may ask for anything.
      .filter(([name]) => earlier.facts.has(parentOf(name)))
      .map(([name]) => `${name} is now required`);
    return [...lost, ...demanded];
  }

  toString(): string {
    return [...this.facts.keys()]
      .sort()
      .map((name) => [name, [...this.facts.get(name)].sort().join(' | ')].filter(Boolean).join(': '))
      .map((line) => `${line}\n`)
      .join('');
  }
}

/** A name is its parent's, followed by ` word`, `.field` or `(argument)`. */
const parentOf = (name: string): string => name.replace(/([ .][^ .()]+|\([^()]+\))$/, '');
