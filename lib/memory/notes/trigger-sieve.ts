import { maxBy, unique } from '../collections.js';
import type { Field } from './call-input.js';
import { Tokens, toPhrase } from './tokens.js';
import { ANY_WORD, type Condition, type Trigger } from './trigger.js';

/** A call must hold all the tokens of at least one of these lists. */
type Need = readonly (readonly string[])[];

/**
 * Finds the few triggers that a call can meet among a tool's many, by one rare token that each needs. What it lets
 * through is still to be tested.
 */
export class TriggerSieve {
  private readonly byToken = new Map<string, number[]>();
  /** Those that need no particular token. */
  private readonly open: number[] = [];

  constructor(triggers: readonly Trigger[]) {
    const needs = triggers.map(({ when = [] }) => when.flatMap(needsOf));
    const uses = new Map<string, number>();
    for (const token of needs.flat(3)) uses.set(token, (uses.get(token) ?? 0) + 1);
    // Of two that as few triggers name, the longer is likely in fewer calls.
    const commonness = (token: string): number => (uses.get(token) ?? 0) + 1 / (1 + token.length);
    const rarestOf = (tokens: readonly string[]): string => maxBy(tokens, (token) => -commonness(token)) as string;
    for (const [position, ofTrigger] of needs.entries()) {
      const choices = ofTrigger.map((need) => unique(need.map(rarestOf)));
      const cues = maxBy(choices, (tokens) => -tokens.reduce((sum, token) => sum + commonness(token), 0));
      if (!cues) this.open.push(position);
      for (const cue of cues ?? []) {
        const positions = this.byToken.get(cue) ?? [];
        this.byToken.set(cue, positions);
        positions.push(position);
      }
    }
  }

  /** The positions, in order, of the triggers whose `when` the input may meet. */
  passing(fields: readonly Field[]): number[] {
    const positions = new Set(this.open);
    for (const { tokens } of fields) {
      for (const { text } of tokens.list) for (const position of this.byToken.get(text) ?? []) positions.add(position);
    }
    return [...positions].sort((a, b) => a - b);
  }
}

function needsOf({ has, hasAny, runs, isAny, equals }: Condition): Need[] {
  const needs = [
    has === undefined ? undefined : [[has].flat().flatMap(fixedTokens)],
    hasAny?.map(fixedTokens),
    runs?.map(fixedTokens),
    isAny?.map(tokensOfValue),
    equals === undefined ? undefined : [tokensOfValue(String(equals))],
  ];
  return needs.filter((need): need is string[][] => need?.every((tokens) => tokens.length > 0) ?? false);
}

function fixedTokens(phrase: string): string[] {
  return toPhrase(phrase).filter((token) => token !== ANY_WORD);
}

function tokensOfValue(value: string): string[] {
  return new Tokens(value).list.map(({ text }) => text);
}
