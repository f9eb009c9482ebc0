import type { Note, NoteKind } from '../../lib/memory/notes/note.js';
import type { Dice } from './dice.js';

const list = (words: string): string[] => words.split(', ');

export const TOOLS = list('sql, shell, http, deploy, search, refund, ticket, calendar, email, export, invoice, ship');
export const AREAS = list(
  'billing, checkout, search, shipping, returns, catalog, pricing, payroll, identity, analytics, inventory, support',
);
const PRODUCTS = list(
  'Atlas, Beacon, Cedar, Delta, Ember, Falcon, Garnet, Harbor, Indigo, Juniper, Kestrel, Lantern, Meadow, Nimbus, Onyx, Pebble, Quartz, Ripple, Summit, Tundra, Umber, Vertex, Willow, Zephyr',
);
const PARTS = list('Gateway, Ledger, Worker, Portal, Queue, Scheduler, Cache, Importer, Router, Archive');
const STORES = list('Postgres, Redis, Kafka, DynamoDB, OpenSearch, MySQL, Snowflake, RabbitMQ');
const CITIES = list('Lisbon, Osaka, Toronto, Nairobi, Dublin, Seoul, Austin, Oslo, Lima, Perth, Zurich, Mumbai');
const REPORTS = list('invoices, summaries, forecasts, alerts, receipts, audits, rosters, quotes, statements');
const FORMS = list('as a table, as CSV, in plain text, as a chart, in euros, in metric units, with totals first');
const DAYS = list('Mondays, Tuesdays, Wednesdays, Thursdays, Fridays');
const CHORES = list('reconcile, migrate, restart, audit, restore, resize, reindex, archive');

export type Content = Pick<
  Note,
  'text' | 'tags' | 'entities' | 'relations' | 'trigger' | 'fix' | 'action' | 'episode' | 'procedure'
>;

export function serviceName(dice: Dice): string {
  return `${dice.pick(PRODUCTS)} ${dice.pick(PARTS)}`;
}

/** What a note says. Its `serial` gives it one rare word, beside the common ones. */
export function contentOf(kind: NoteKind, serial: number, dice: Dice): Content {
  const [area, service, city, chore] = [dice.pick(AREAS), serviceName(dice), dice.pick(CITIES), dice.pick(CHORES)];
  const account = `AC${10_000 + serial}`;
  const about = { tags: [area, ...(dice.chance(1) ? ['incident'] : [])], entities: [service] };
  switch (kind) {
    case 'fact': {
      const [predicate, object] = dice.pick([
        ['depends on', serviceName(dice)],
        ['runs in', city],
        ['writes to', dice.pick(STORES)],
      ] as const);
      const text = `For the ${area} of account ${account}, ${service} ${predicate} ${object}.`;
      return { ...about, text, entities: [service, object], relations: [{ subject: service, predicate, object }] };
    }
    case 'preference': {
      const wanted = `${area} ${dice.pick(REPORTS)} of account ${account}`;
      return { ...about, text: `Wants the ${wanted} from ${service} ${dice.pick(FORMS)}, on ${dice.pick(DAYS)}.` };
    }
    case 'procedure': {
      const task = `${chore} ${service} for account ${account}`;
      const tools = [dice.pick(TOOLS), dice.pick(TOOLS), dice.pick(TOOLS)];
      const text = `To ${task}, call ${tools.join(', then ')}, and check the ${area} totals in ${city}.`;
      return { ...about, text, procedure: { task, steps: tools.map((tool) => [tool]) } };
    }
    case 'pitfall': {
      const [tool, target] = [dice.pick(TOOLS), `${area}_${serial}`];
      const text = `${tool} fails on ${target}, which ${service} has retired.`;
      return { ...about, text, trigger: { tool, when: [{ has: target }] }, fix: `Use ${target}_v2.`, action: 'advise' };
    }
    case 'episode': {
      const goal = `${chore} ${service} in ${city} for account ${account}`;
      const result = dice.chance(75) ? `The ${area} totals matched.` : `It timed out on ${dice.pick(STORES)}.`;
      return { ...about, text: `Asked to ${goal}. ${result}`, episode: { goal, result } };
    }
  }
}
