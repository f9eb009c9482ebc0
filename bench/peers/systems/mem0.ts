import type { System } from '../system.js';
import { installPostgres } from './postgres.js';
import { installLibrary, PEER_SUITES, PYTHON } from './python-peer.js';

const PACKAGES = {
  name: 'mem0',
  conda: { ...PYTHON, spacy: '3.8.16', 'spacy-model-en_core_web_sm': '3.8.0' },
  pypi: {
    'mem0ai[nlp]': '2.2.1',
    'qdrant-client': '1.21.0',
    fastembed: '0.10.0',
    langchain: '0.3.30',
    'psycopg[binary,pool]': '3.3.11',
    onnxruntime: '1.32.0',
  },
};

export const mem0: System = {
  name: 'mem0',
  title: 'mem0, default store',
  suites: PEER_SUITES,
  install: (cache) => installLibrary(cache, PACKAGES, 'mem0_adapter.py'),
};

export const mem0OnPgvector: System = {
  name: 'mem0-pgvector',
  title: 'mem0, pgvector',
  suites: PEER_SUITES,
  install: async (cache) => installLibrary(cache, PACKAGES, 'mem0_adapter.py', await installPostgres(cache)),
};
