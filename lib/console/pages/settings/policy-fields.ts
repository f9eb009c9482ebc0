import type { Policy } from '../../api/types.js';

type NumberName = { [Name in keyof Policy]: Policy[Name] extends number | null ? Name : never }[keyof Policy];

export interface PolicyField {
  readonly name: NumberName;
  readonly label: string;
  readonly about?: string;
  /** A `%` is stored as a share of 1. */
  readonly unit: string;
  readonly min?: number;
  readonly max?: number;
  /** What an empty field means, where it may be empty. */
  readonly none?: string;
  /** Lowering it lets the next dream delete things for good, or archive many notes at once. */
  readonly asksToLower?: boolean;
}

export interface PolicyPart {
  readonly hasMode?: boolean;
  readonly groups: Readonly<Record<string, readonly PolicyField[]>>;
}

export const MODES: Record<Policy['mode'], string> = {
  review: 'Every change of a dream waits for a person.',
  suggest: 'Notes are offered to the agent as advice.',
  auto: 'Verified notes become guidance for a growing share of sessions, while outcomes hold.',
};

const DAYS = { unit: 'days', min: 1, max: 36_500, none: 'Never' };

export const MODE: PolicyPart = {
  hasMode: true,
  groups: {
    'Measuring and sharing': [
      {
        name: 'holdout',
        label: 'Holdout',
        about: 'Each note is withheld from this share of sessions, to measure its effect.',
        unit: '%',
        max: 50,
      },
      {
        name: 'minUsers',
        label: 'Users to share a note',
        about: 'So many users’ results must support it before the whole space gets it. 1 suits a team.',
        unit: 'users',
        min: 1,
      },
    ],
    'A mass change waits for review': [
      { name: 'massChangeNotes', label: 'When a dream removes at least', unit: 'notes', min: 1 },
      {
        name: 'massChangeShare',
        label: 'And they are at least',
        about: 'Of the notes in use.',
        unit: '%',
        min: 1,
        max: 100,
      },
    ],
  },
};

export const BUDGETS: PolicyPart = {
  groups: {
    'The model, each day': [
      {
        name: 'dailyTokens',
        label: 'Tokens',
        about: 'The most that this space’s dreams may use in a day (UTC).',
        unit: 'tokens',
      },
      { name: 'dailyUsd', label: 'Cost', about: 'It applies where the model’s price is known.', unit: 'USD' },
    ],
    'The memory': [
      {
        name: 'maxNotes',
        label: 'Notes in use',
        about: 'Past this, the least valuable are archived.',
        unit: 'notes',
        min: 1,
        asksToLower: true,
      },
    ],
  },
};

export const RETENTION: PolicyPart = {
  groups: {
    'A note with no support or use is archived after': [
      { name: 'factDays', label: 'Facts', ...DAYS },
      { name: 'preferenceDays', label: 'Preferences', ...DAYS },
      { name: 'pitfallDays', label: 'Pitfalls', ...DAYS },
      { name: 'procedureDays', label: 'Procedures', ...DAYS },
      { name: 'episodeDays', label: 'Episodes', ...DAYS },
      {
        name: 'hypothesisDays',
        label: 'Hypotheses',
        about: 'At most, unless their kind never expires.',
        ...DAYS,
        none: 'As its kind',
      },
      { name: 'reviewedDays', label: 'Reviewers’ notes', about: 'Of any kind.', ...DAYS },
      { name: 'demoteDays', label: 'Before that, it ranks lower after', ...DAYS },
    ],
    'Deleted for good after': [
      {
        name: 'archiveDays',
        label: 'Notes out of use',
        about: 'Expired, superseded or disputed.',
        ...DAYS,
        asksToLower: true,
      },
      {
        name: 'evidenceDays',
        label: 'Sessions',
        about: 'From their last log, unless a note in use quotes them.',
        ...DAYS,
        asksToLower: true,
      },
      { name: 'shortTermDays', label: 'Short-term sessions', ...DAYS, none: undefined, asksToLower: true },
      {
        name: 'historyDays',
        label: 'History',
        about: 'Dreams’ reports, and the versions that they made.',
        ...DAYS,
        asksToLower: true,
      },
    ],
  },
};
