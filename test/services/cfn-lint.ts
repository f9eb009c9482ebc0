import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { pythonWith } from './python.js';

/** Pinned, since each release brings new rules and dates. */
const VERSION = '1.64.0';

const run = promisify(execFile);

export interface Finding {
  readonly rule: string;
  readonly file: string;
  readonly path: string;
  readonly message: string;
}

interface Match {
  readonly Rule: { readonly Id: string };
  readonly Filename: string;
  readonly Location: { readonly Path: string[] | null };
  readonly Message: string;
}

export type CfnLint = (templateFiles: readonly string[]) => Promise<Finding[]>;

/** The first call installs cfn-lint, with Python 3 and pip. It then works offline. */
export async function installCfnLint(): Promise<CfnLint> {
  const python = await pythonWith('cfn-lint', VERSION, [`cfn-lint==${VERSION}`]);
  return async (templateFiles) => {
    const main = 'from cfnlint.runner import main; main()';
    const options = ['--format', 'json', '--non-zero-exit-code', 'none', '--regions', 'us-east-1'];
    const { stdout } = await run(python, ['-c', main, ...options, '--template', ...templateFiles]);
    return (JSON.parse(stdout) as Match[]).map((match) => ({
      rule: match.Rule.Id,
      file: match.Filename,
      path: match.Location.Path?.join('/') ?? '',
      message: match.Message,
    }));
  };
}
