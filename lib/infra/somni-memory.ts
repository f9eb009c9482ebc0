import { CfnOutput, Stack } from 'aws-cdk-lib';
import type { RestApi } from 'aws-cdk-lib/aws-apigateway';
import type { Dashboard } from 'aws-cdk-lib/aws-cloudwatch';
import {
  CfnSecurityGroupIngress,
  type ISecurityGroup,
  type IVpc,
  Peer,
  Port,
  SecurityGroup,
} from 'aws-cdk-lib/aws-ec2';
import { type IManagedPolicy, PermissionsBoundary } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import { Domain } from 'aws-cdk-lib/aws-opensearchservice';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { type FunctionName, MODEL_FUNCTION_OUTPUT, OUTPUTS, type Output } from '../runtime/aws/contract.js';
import { Access } from './access.js';
import { Capture } from './capture.js';
import { faultsOfProps, InvalidProps } from './check-props.js';
import { SomniData } from './data/somni-data.js';
import { Dream } from './dream.js';
import { admitServices } from './encryption.js';
import { Gateway } from './gateway.js';
import { Inject } from './inject.js';
import { Notes } from './notes.js';
import type { SomniMemoryProps } from './props.js';
import { Sanitize } from './sanitize.js';
import { SearchIndex } from './search-index.js';
import { settingsOf } from './settings.js';
import { Watch } from './watch/watch.js';

const HTTPS = 443;
/** The CDK puts the function that empties buckets at the top of their stack. */
const BUCKET_EMPTIER = 'Custom::S3AutoDeleteObjectsCustomResourceProvider';

/** All of Somni on AWS. */
export class SomniMemory extends Construct {
  /** Where agents call the API: their `SOMNI_URL`. */
  readonly url: string;
  /** Where people open the web console. */
  readonly consoleUrl: string;
  readonly api: RestApi;
  /** The tables, buckets, queues, domain and admin key. */
  readonly data: SomniData;
  readonly functions: Readonly<Record<FunctionName, IFunction>>;
  /** The functions' group, in a VPC. A domain that you bring must let it in on port 443. */
  readonly securityGroup?: ISecurityGroup;
  readonly alarmTopic: ITopic;
  readonly dashboard: Dashboard;

  /** @throws InvalidProps with every fault of the props */
  constructor(scope: Construct, id: string, props: SomniMemoryProps) {
    super(scope, id);
    const faults = faultsOfProps(this, props);
    if (faults.length > 0) throw new InvalidProps(faults);
    const settings = settingsOf(props);
    const { dataStack, encryptionKey, vpc, permissionsBoundary } = settings;

    if (encryptionKey) admitServices(this, encryptionKey);
    const data = dataStack ? new SomniData(dataStack, `${id}Data`, settings) : new SomniData(this, 'Data', settings);
    this.data = data;
    this.securityGroup = vpc && this.joinNetwork(vpc, !settings.searchDomain);

    const stage = { settings, data, access: new Access(data, settings), securityGroup: this.securityGroup };
    const capture = new Capture(this, 'Capture', stage);
    const sanitize = new Sanitize(this, 'Sanitize', stage);
    const dream = new Dream(this, 'Dream', stage);
    const notes = new Notes(this, 'Notes', stage);
    const index = new SearchIndex(this, 'Index', stage);
    const inject = new Inject(this, 'Inject', stage);
    this.functions = {
      capture: capture.handler,
      sanitize: sanitize.handler,
      schedule: dream.scheduler,
      dream: dream.dreamer,
      archive: notes.archiver,
      index: index.indexer,
      doctor: index.doctor,
      api: inject.handler,
    };

    const gateway = new Gateway(this, 'Gateway', { settings, capture: capture.handler, otherRoutes: inject.handler });
    this.api = gateway.api;
    this.url = gateway.url;
    this.consoleUrl = `${gateway.url}/`;
    const watch = new Watch(this, 'Watch', { settings, data, api: this.api, functions: this.functions });
    this.alarmTopic = watch.topic;
    this.dashboard = watch.dashboard;

    if (permissionsBoundary) this.bound(permissionsBoundary);
    this.addOutputs(gateway.dnsTarget);
    if (settings.dreamModel !== 'none')
      new CfnOutput(this, MODEL_FUNCTION_OUTPUT, { value: dream.dreamer.functionName });
  }

  private joinNetwork(vpc: IVpc, ownsDomain: boolean): ISecurityGroup {
    const group = new SecurityGroup(this, 'Functions', {
      vpc,
      description: 'The functions of Somni',
      allowAllOutbound: false,
    });
    group.addEgressRule(Peer.anyIpv4(), Port.tcp(HTTPS), 'AWS services and the index');
    const { searchDomain } = this.data;
    if (ownsDomain && searchDomain instanceof Domain) {
      // The rule is kept here, so that the data's stack never refers to this one.
      new CfnSecurityGroupIngress(this, 'ToIndex', {
        groupId: searchDomain.connections.securityGroups[0]?.securityGroupId,
        sourceSecurityGroupId: group.securityGroupId,
        ipProtocol: 'tcp',
        fromPort: HTTPS,
        toPort: HTTPS,
        description: 'From the functions of Somni',
      });
    }
    return group;
  }

  private bound(boundary: IManagedPolicy): void {
    for (const scope of [this, this.data, Stack.of(this.data).node.tryFindChild(BUCKET_EMPTIER)]) {
      if (scope) PermissionsBoundary.of(scope).apply(boundary);
    }
  }

  /** The command finds a deployment by these. */
  private addOutputs(dnsTarget: string | undefined): void {
    const { arrivals, dreams, deadLetters } = this.data.queues;
    const values: Record<Output, string> = {
      apiUrl: this.url,
      adminSecretArn: this.data.adminSecret.secretArn,
      indexFunctionName: this.functions.index.functionName,
      doctorFunctionName: this.functions.doctor.functionName,
      arrivalsQueueUrl: arrivals.queueUrl,
      dreamsQueueUrl: dreams.queueUrl,
      arrivalsDeadLetterUrl: deadLetters.Arrivals.queueUrl,
      dreamsDeadLetterUrl: deadLetters.Dreams.queueUrl,
      streamDeadLetterUrl: deadLetters.Stream.queueUrl,
      scheduleDeadLetterUrl: deadLetters.Schedule.queueUrl,
    };
    for (const [output, value] of Object.entries(values)) new CfnOutput(this, OUTPUTS[output as Output], { value });
    new CfnOutput(this, 'ConsoleUrl', { value: this.consoleUrl });
    new CfnOutput(this, 'AlarmTopicArn', { value: this.alarmTopic.topicArn });
    if (dnsTarget) new CfnOutput(this, 'DnsTarget', { value: dnsTarget });
  }
}
