import { describe, expect, it } from 'vitest';
import { layOut } from '../../lib/console/pages/knowledge/layout.js';

const DESK = { width: 760, height: 560 };
const PHONE = { width: 340, height: 560 };

/** Names of many lengths, of which every third shares a note. */
const graphOf = (count) => ({
  entities: Array.from({ length: count }, (_, n) => ({
    name: `${n}_${'table'.repeat(n % 8)}`,
    notes: [`own ${n}`, `shared ${n % 3}`],
  })),
  relations: [],
});

describe('layOut', () => {
  it.each([
    [1, DESK],
    [12, DESK],
    [60, DESK],
    [60, PHONE],
  ])('keeps %i entities and their labels within %o', (count, area) => {
    const { nodes } = layOut(graphOf(count), area);
    expect(nodes.length).toBeGreaterThanOrEqual(Math.min(count, 12));
    for (const { x, y, halfWidth, radius } of nodes) {
      expect(Math.min(x - halfWidth, y - radius)).toBeGreaterThanOrEqual(0);
      expect(x + halfWidth).toBeLessThanOrEqual(area.width);
      expect(y + radius).toBeLessThanOrEqual(area.height);
    }
  });

  it('gives the same picture each time, and leaves the graph as it was', () => {
    const graph = graphOf(30);
    expect(layOut(graph, DESK)).toEqual(layOut(graph, DESK));
    expect(graph).toEqual(graphOf(30));
  });

  it('keeps the first entities when not all fit, and none before the area is measured', () => {
    const names = layOut(graphOf(60), PHONE).nodes.map(({ name }) => name);
    expect(names.length).toBeLessThan(60);
    expect(names).toEqual(graphOf(names.length).entities.map(({ name }) => name));
    expect(layOut(graphOf(3), { width: 0, height: 380 })).toEqual({ nodes: [], edges: [] });
  });

  it('shortens a long label between characters', () => {
    const name = '🌙'.repeat(40);
    const [node] = layOut({ entities: [{ name, notes: ['n'] }], relations: [] }, DESK).nodes;
    expect(node.name).toBe(name);
    expect(node.label).toMatch(/^🌙{1,39}…$/u);
  });

  it('joins a pair once, by its relation if it has one', () => {
    const notes = { api: ['n1', 'n2'], store: ['n1'], cache: ['n2'], alone: ['n3'] };
    const entities = Object.entries(notes).map(([name, notes]) => ({ name, notes }));
    const relations = ['store', 'api', 'absent'].map((object) => ({ subject: 'api', predicate: 'reads', object }));
    const { edges } = layOut({ entities, relations }, DESK);
    expect(edges.map(({ source, predicate, target }) => [source.name, predicate, target.name])).toEqual([
      ['api', 'reads', 'store'],
      ['api', undefined, 'cache'],
    ]);
  });
});
