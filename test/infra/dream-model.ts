import { App, Stack } from 'aws-cdk-lib';
import { describe, expect, it } from 'vitest';
import { faultsOfDreamModel, invokeStatements } from '../../lib/infra/dream-model.js';
import { tempFolder } from '../support/temp-folder.js';
import { grantsOf, ofType, propertiesOf, textOf } from './synth.js';
import { REASONING, type Variants } from './variants.js';

const CLAUDE = REASONING.dreamModel;

const stackIn = (region: string): Stack =>
  new Stack(new App({ outdir: tempFolder() }), 'Team', { env: { account: '111122223333', region } });

/** Each statement's resources without their common start, and the profile to which they are tied. */
function allowedIn(region: string, model: string): { on: string[]; through?: string }[] {
  const stack = stackIn(region);
  const short = (arn: unknown): string => textOf(stack.resolve(arn), { Resources: {} }).replace(/^.*?:bedrock:/, '');
  return invokeStatements(stack, model).map(({ resources, conditions }) => ({
    on: resources.map(short),
    through: conditions && short(conditions.StringEquals['bedrock:InferenceProfileArn']),
  }));
}

export function describeDreamModel({ prod, reasoning }: Variants): void {
  describe('the dream model', () => {
    it('is off by default, with its alarms and its output', () => {
      expect(JSON.stringify(prod.service)).not.toMatch(/SOMNI_MODEL|ModelTokens|ModelFailures|ModelFunctionName/);
    });

    it('is known and allowed to the dream function alone', () => {
      const knowing = ofType(reasoning.service, 'Lambda::Function').filter(([, { Properties }]) =>
        JSON.stringify(Properties.Environment).includes('SOMNI_MODEL'),
      );
      expect(knowing.map(([id]) => id)).toEqual([expect.stringContaining('DreamDreamer')]);
      expect(knowing[0][1].Properties.Environment.Variables).toMatchObject({
        SOMNI_MODEL: `bedrock:${CLAUDE}`,
        SOMNI_MODEL_WINDOW: '64000',
        SOMNI_MODEL_TIMEOUT: '600',
        SOMNI_MODEL_PRICE: '2.2,11',
      });
      const roles = grantsOf(reasoning).flatMap(({ role, resource }) => (resource.includes(CLAUDE) ? role : []));
      expect([...new Set(roles)]).toEqual([expect.stringContaining('DreamDreamer')]);
    });

    it('has its tokens and failures alarmed, and its cost shown', () => {
      const alarms = propertiesOf(reasoning.service, 'CloudWatch::Alarm');
      expect(alarms.filter(({ MetricName }) => MetricName?.startsWith('Model'))).toMatchObject([
        { MetricName: 'ModelTokens', Period: 86_400, Threshold: REASONING.maxModelTokensPerDay },
        { MetricName: 'ModelFailures' },
      ]);
      expect(JSON.stringify(propertiesOf(reasoning.service, 'CloudWatch::Dashboard'))).toContain('ModelCostUsd');
    });

    it("is allowed in its geography's regions, and there only through its profile", () => {
      const profile = `ap-northeast-1:111122223333:inference-profile/jp.${CLAUDE}`;
      const models = ['ap-northeast-1', 'ap-northeast-3'].map((region) => `${region}::foundation-model/${CLAUDE}`);
      expect(allowedIn('ap-northeast-1', CLAUDE)).toEqual([{ on: [profile] }, { on: models, through: profile }]);
    });

    it('is allowed in no region and in its own, for a global profile', () => {
      const profile = `sa-east-1:111122223333:inference-profile/global.${CLAUDE}`;
      const models = ['', 'sa-east-1'].map((region) => `${region}::foundation-model/${CLAUDE}`);
      expect(allowedIn('sa-east-1', `global.${CLAUDE}`)).toEqual([{ on: [profile] }, { on: models, through: profile }]);
    });

    it("may be a model that needs no profile, or a profile of the team's own", () => {
      const nova = 'amazon.nova-pro-v1:0';
      expect(allowedIn('us-east-1', nova)).toEqual([{ on: [`us-east-1::foundation-model/${nova}`] }]);
      const own = 'us-east-1:111122223333:application-inference-profile/abcdef123456';
      expect(allowedIn('us-east-1', `arn:aws:bedrock:${own}`)).toEqual([
        { on: [own] },
        { on: ['*::foundation-model/*'], through: own },
      ]);
    });

    it('is refused as a bare Claude id in a region of no geography', () => {
      expect(faultsOfDreamModel(stackIn('sa-east-1'), CLAUDE)).toEqual([expect.stringContaining(`global.${CLAUDE}`)]);
      expect(faultsOfDreamModel(stackIn('eu-west-1'), CLAUDE)).toEqual([]);
    });
  });
}
