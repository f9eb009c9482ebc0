import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { serviceStackName } from '../../../lib/runtime/aws/contract.js';
import { inProject } from '../../support/run-cli.js';
import { STAGE } from '../somni.js';
import { type Stage, sharedDeployment } from '../stage.js';

export function consoleSuite(stage: Stage): void {
  const deployed = sharedDeployment(stage);

  it('arrives byte for byte at the stage, with or without a slash, under its policy', async () => {
    const { url, cloud, output } = deployed();
    const outputs = Object.entries(cloud.stacks.outputs(serviceStackName(STAGE)));
    expect(outputs).toContainEqual([expect.stringContaining('ConsoleUrl'), `${output('apiUrl')}/`]);

    const assets = readdirSync(inProject('dist/console/assets')).map((name) => `assets/${name}`);
    expect(assets).not.toEqual([]);
    const files = [['', 'index.html'], ['/', 'index.html'], ...assets.map((file) => [`/${file}`, file])];
    for (const [path, file] of files) {
      const answer = await fetch(url + path, { headers: { 'accept-encoding': 'gzip' } });
      expect(answer.status, path).toBe(200);
      expect(answer.headers.get('content-security-policy'), path).toContain("default-src 'none'; script-src 'self'");
      // The stand-in would decode the base64 of a compressed answer, and the real gateway would not.
      expect(answer.headers.get('content-encoding'), path).toBeNull();
      const built = readFileSync(inProject(`dist/console/${file}`));
      expect(built.equals(Buffer.from(await answer.arrayBuffer())), path).toBe(true);
    }
  });
}
