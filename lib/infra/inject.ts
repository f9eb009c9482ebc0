import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { REQUEST_TIMEOUT } from './gateway.js';
import { acceptTokens } from './oidc.js';
import { createFunction, type StageProps } from './somni-function.js';

/** Serves inject, check and every other route but capture's. It has neither the raw log nor the sealing keys. */
export class Inject extends Construct {
  readonly handler: LambdaFunction;

  constructor(scope: Construct, id: string, props: StageProps) {
    super(scope, id);
    const { access, settings } = props;
    this.handler = createFunction(this, 'Handler', props, {
      name: 'api',
      description: 'Serves every route but those that take logs and traces',
      timeout: REQUEST_TIMEOUT,
      memorySize: 1024,
      rights: [
        access.authenticate(),
        acceptTokens(this, settings.oidc),
        access.useTable(),
        // Each page of an import holds the space's lease.
        access.checkLease(),
        access.readEvidence(),
        access.writeEvidence(),
        access.requestDreams(),
        access.readIndex(),
        access.embed(),
      ],
    });
  }
}
