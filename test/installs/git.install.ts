import { describe, inject } from 'vitest';
import { packageSuite } from './package-suite.js';

describe('somni, from a git URL', () => packageSuite(inject('gitUrl')));
