#!/usr/bin/env node
// Scores Somni and its peers with score.mjs, each suite against a new server on an empty folder.
// Usage: npm run bench -- DATA_DIR [SUITE…] [--systems a,b] [--out DIR]
import { register } from 'tsx/esm/api';

register();
await import('./peers/main.ts');
