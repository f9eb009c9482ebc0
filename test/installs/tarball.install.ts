import { describe, inject } from 'vitest';
import { packageSuite } from './package-suite.js';

describe('somni, from the tarball', () => packageSuite(inject('tarball')));
