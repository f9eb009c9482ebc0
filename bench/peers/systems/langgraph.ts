import type { System } from '../system.js';
import { installPostgres } from './postgres.js';
import { installLibrary, PEER_SUITES, PYTHON } from './python-peer.js';

const PACKAGES = {
  name: 'langgraph',
  conda: PYTHON,
  pypi: {
    langgraph: '1.3.6',
    'langgraph-checkpoint': '4.4.2',
    'langgraph-checkpoint-postgres': '3.3.0',
    'psycopg[binary,pool]': '3.3.11',
    onnxruntime: '1.32.0',
    tokenizers: '0.23.3',
  },
};

export const langgraph: System = {
  name: 'langgraph',
  title: 'LangGraph, in memory',
  suites: PEER_SUITES,
  install: (cache) => installLibrary(cache, PACKAGES, 'langgraph_adapter.py'),
};

export const langgraphOnPgvector: System = {
  name: 'langgraph-pgvector',
  title: 'LangGraph, pgvector',
  suites: PEER_SUITES,
  install: async (cache) => installLibrary(cache, PACKAGES, 'langgraph_adapter.py', await installPostgres(cache)),
};
