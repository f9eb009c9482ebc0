import { forceLink, forceManyBody, forceSimulation, forceX, forceY, type SimulationNodeDatum } from 'd3-force';
import type { Graph } from '../../api/types.js';

const TICKS = 300;
const LABEL_CHARACTERS = 28;
const CHARACTER_WIDTH = 6.6;
const NODE_HEIGHT = 46;
/** Links between things that are only named together, for each thing. More make a hairball. */
const MENTIONS_A_NODE = 2;

export interface PlacedNode extends SimulationNodeDatum {
  readonly name: string;
  readonly label: string;
  readonly notes: readonly string[];
  readonly radius: number;
  readonly halfWidth: number;
  x: number;
  y: number;
}

export interface Edge {
  readonly source: PlacedNode;
  readonly target: PlacedNode;
  /** Absent when the two are only named in the same note. */
  readonly predicate?: string;
}

interface Area {
  readonly width: number;
  readonly height: number;
}

/** Places as many entities as can be read in the area. The same graph always gives the same picture. */
export function layOut(graph: Graph, area: Area): { nodes: PlacedNode[]; edges: Edge[] } {
  const { width, height } = area;
  const entities = graph.entities.slice(0, Math.floor((width * height) / 11_000));
  const most = Math.max(...entities.map(({ notes }) => notes.length));
  const nodes = entities.map(({ name, notes }, n): PlacedNode => {
    const characters = [...name];
    const label =
      characters.length > LABEL_CHARACTERS ? `${characters.slice(0, LABEL_CHARACTERS - 1).join('')}…` : name;
    const halfWidth = Math.max(16, (label.length * CHARACTER_WIDTH) / 2) + 6;
    const [distance, angle] = [20 * Math.sqrt(n), 2.4 * n];
    const place = { x: width / 2 + distance * Math.cos(angle), y: height / 2 + distance * Math.sin(angle) };
    return { name, label, notes, radius: 4 + 8 * Math.sqrt(notes.length / most), halfWidth, ...place };
  });
  const edges = edgesOf(graph, nodes);
  const room = Math.min(150, Math.sqrt((width * height) / nodes.length));
  forceSimulation(nodes)
    .force('link', forceLink(edges).distance(room))
    .force('charge', forceManyBody().strength(-2.2 * room))
    .force('x', forceX(width / 2).strength((0.09 * height) / width))
    .force('y', forceY(height / 2).strength(0.09))
    .force('labels', () => keepApart(nodes, area))
    .stop()
    .tick(TICKS);
  for (let pass = 0; pass < 40; pass++) keepApart(nodes, area);
  return { nodes, edges };
}

function edgesOf({ relations }: Graph, nodes: readonly PlacedNode[]): Edge[] {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const edges = new Map<string, Edge>();
  const join = (source?: PlacedNode, target?: PlacedNode, predicate?: string): void => {
    const pair = JSON.stringify([source?.name, target?.name].sort());
    if (source && target && source !== target && !edges.has(pair)) edges.set(pair, { source, target, predicate });
  };
  for (const { subject, predicate, object } of relations) join(byName.get(subject), byName.get(object), predicate);
  for (const node of nodes) {
    const own = new Set(node.notes);
    const shared = nodes
      .filter((other) => other !== node)
      .map((other) => ({ other, count: other.notes.filter((id) => own.has(id)).length }));
    const closest = shared.filter(({ count }) => count > 0).sort((a, b) => b.count - a.count);
    for (const { other } of closest.slice(0, MENTIONS_A_NODE)) join(node, other);
  }
  return [...edges.values()];
}

/** Labels are wide boxes, and d3's own collisions know only circles. */
function keepApart(nodes: readonly PlacedNode[], { width, height }: Area): void {
  for (const [n, a] of nodes.entries()) {
    for (const b of nodes.slice(n + 1)) {
      const across = a.halfWidth + b.halfWidth - Math.abs(a.x - b.x);
      const down = NODE_HEIGHT - Math.abs(a.y - b.y);
      if (across <= 0 || down <= 0) continue;
      const axis = across < down ? 'x' : 'y';
      const push = (Math.min(across, down) / 2) * (a[axis] < b[axis] ? -1 : 1);
      a[axis] += push;
      b[axis] -= push;
    }
    a.x = Math.max(a.halfWidth, Math.min(width - a.halfWidth, a.x));
    a.y = Math.max(NODE_HEIGHT / 2, Math.min(height - NODE_HEIGHT * 0.75, a.y));
  }
}
