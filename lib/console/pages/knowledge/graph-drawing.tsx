import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { Link } from 'react-router';
import { counted } from '../../../wording/phrases.js';
import type { Graph } from '../../api/types.js';
import { layOut } from './layout.js';

/** With more, a relation is named only while one of its ends is pointed at. */
const MOST_NAMED_RELATIONS = 10;

interface DrawingProps {
  readonly graph: Graph;
  readonly centre?: string;
  linkTo(name: string): string;
}

export function GraphDrawing({ graph, centre, linkTo }: DrawingProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [pointed, setPointed] = useState<string>();
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);
  const height = graph.entities.length > 8 ? 560 : 380;
  const { nodes, edges } = useMemo(() => layOut(graph, { width, height }), [graph, width, height]);
  const namesAll = edges.filter(({ predicate }) => predicate).length <= MOST_NAMED_RELATIONS;
  return (
    <div ref={frame} className="graph">
      <svg width="100%" height={height} aria-label="Entities and their links">
        {edges.map(({ source, target, predicate }) => {
          const isLit = pointed === source.name || pointed === target.name;
          return (
            <g
              key={JSON.stringify([source.name, target.name])}
              className={`edge ${predicate ? 'stated' : ''} ${isLit ? 'lit' : ''}`}
            >
              <line x1={source.x} y1={source.y} x2={target.x} y2={target.y} />
              {predicate && (namesAll || isLit) && (
                <text x={(source.x + target.x) / 2} y={(source.y + target.y) / 2}>
                  {source.x < target.x ? `${predicate} →` : `← ${predicate}`}
                </text>
              )}
            </g>
          );
        })}
        {nodes.map(({ name, label, notes, radius, x, y }) => (
          <Link
            key={name}
            className={`node ${name === centre ? 'centre' : ''}`}
            to={linkTo(name)}
            onPointerEnter={() => setPointed(name)}
            onPointerLeave={() => setPointed(undefined)}
            onFocus={() => setPointed(name)}
            onBlur={() => setPointed(undefined)}
          >
            <title>{`${name}: ${counted(notes.length, 'note')}`}</title>
            <circle cx={x} cy={y} r={radius} />
            <text x={x} y={y + radius + 13}>
              {label}
            </text>
          </Link>
        ))}
      </svg>
      <p className="row muted small">
        A solid line is a stated relation; a dotted one joins things that a note names together.
        {(graph.truncated || nodes.length < graph.entities.length) &&
          ` These are the ${nodes.length} most often named. Type a name to find any other.`}
      </p>
    </div>
  );
}
