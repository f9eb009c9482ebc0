import { App, Stack } from 'aws-cdk-lib';
import { SomniMemory, type SomniMemoryProps } from 'somni/cdk';

const app = new App();
const data = new Stack(app, 'MemoryData', { terminationProtection: true });
const service = new Stack(app, 'Agents');
new SomniMemory(service, 'Memory', { stage: 'prod', preset: 'prod', dataStack: data });

// @ts-expect-error There is no such preset.
export const wrong: SomniMemoryProps = { stage: 'prod', preset: 'huge' };
