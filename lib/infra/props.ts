import type { Stack } from 'aws-cdk-lib';
import type { ICertificate } from 'aws-cdk-lib/aws-certificatemanager';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IVpc, IVpcEndpoint, SubnetSelection } from 'aws-cdk-lib/aws-ec2';
import type { IManagedPolicy } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { IDomain } from 'aws-cdk-lib/aws-opensearchservice';
import type { OidcSettings } from '../api/oidc/settings.js';

/** The props that are plain values, and so can also be given as JSON. */
export interface SomniOptions {
  /**
   * `dev` has one small search node, and **deletes its data with its stack**.
   * `prod` spreads the index over two zones, logs access to the buckets, and keeps its data.
   * @default - the sizes of `dev`, but the data is kept
   */
  readonly preset?: 'dev' | 'prod';
  /**
   * Whether tables, buckets, queues, logs, the domain and the admin key outlive their stack.
   * @default - true, unless `preset` is `dev`
   */
  readonly retainData?: boolean;
  /**
   * The id or ARN of a Bedrock model that speaks Titan Text Embeddings V2's format, or `none` to search by keyword.
   * @default 'amazon.titan-embed-text-v2:0'
   */
  readonly embeddingModel?: string;
  /**
   * A change needs the index to be rebuilt.
   * @default 512
   */
  readonly embeddingDimensions?: 256 | 512 | 1024;
  /**
   * The cosine, between 0 and 1, below which a text is taken to be unrelated to a task.
   * @default - 0.3, which suits the local model and has not been measured on Titan
   */
  readonly similarityFloor?: number;
  /**
   * A Bedrock model for dreams to reason with, which is billed by the token: a model's id, an inference profile's id,
   * or the ARN of an application inference profile or of a provisioned model. A bare Claude id, such as
   * `anthropic.claude-sonnet-5-5`, is called through the profile of the region's geography.
   * @default 'none', so that only the miners propose
   */
  readonly dreamModel?: string;
  /**
   * How many tokens a request to `dreamModel` and its answer may hold together.
   * @default 32000
   */
  readonly dreamModelWindow?: number;
  /**
   * US dollars for a million tokens of `dreamModel`.
   * @default - unknown, so that tokens are counted and cost is not
   */
  readonly dreamModelPrice?: { readonly input: number; readonly output: number };
  /**
   * How long one call to `dreamModel` may take, with its retries. At most 600, so that it fits in an invocation.
   * @default 300
   */
  readonly dreamModelTimeoutSeconds?: number;
  /**
   * The spend alarm fires when a day's tokens of `dreamModel`, in all spaces together, pass this. It stops nothing.
   * @default 10000000
   */
  readonly maxModelTokensPerDay?: number;
  /**
   * The index's primary shards. A change takes effect when the index is made again.
   * @default 1
   */
  readonly indexShards?: number;
  /** @default - `somni-` and the stage, in lower case */
  readonly indexName?: string;
  /**
   * The instance type of the domain's data nodes.
   * @default - `t3.small.search`; in `prod`, `r6g.large.search`
   */
  readonly indexInstanceType?: string;
  /**
   * The disk of each data node.
   * @default - 10; in `prod`, 100
   */
  readonly indexVolumeGiB?: number;
  /**
   * The IANA time zone of `dreamHour`.
   * @default 'UTC'
   */
  readonly timeZone?: string;
  /**
   * The hour, 0 to 23, at which each space with pending sessions dreams.
   * @default 3
   */
  readonly dreamHour?: number;
  /**
   * How many spaces may dream at once: 2 to 1,000.
   * @default - 2; in `prod`, 10
   */
  readonly dreamConcurrency?: number;
  /**
   * The gateway's limit for all callers together. Bursts may be twice as large, up to 5,000.
   * @default - 50; in `prod`, 1,000
   */
  readonly requestsPerSecond?: number;
  /**
   * How long raw logs are kept. A dead letter that is redriven later than this finds nothing to read.
   * @default 30
   */
  readonly rawLogRetentionDays?: number;
  /**
   * How long S3 keeps a note's row that a TTL deleted. Somni sets no such TTL: its own archive is in the table.
   * @default 365
   */
  readonly archiveRetentionDays?: number;
  /**
   * How long the service's own logs are kept: one of the periods that CloudWatch Logs allows.
   * @default - 30; in `prod`, 365
   */
  readonly logRetentionDays?: number;
  /**
   * The growth alarm fires when a day's notes added, less those removed, pass this.
   * @default 10000
   */
  readonly maxNotesPerDay?: number;
  /**
   * An address to subscribe to the alarms' topic.
   * @default - no subscriber
   */
  readonly alarmEmail?: string;
  /**
   * A regional web ACL to put before the API.
   * @default - none
   */
  readonly webAclArn?: string;
  /**
   * An OpenID Connect provider whose tokens are taken beside keys, and the rules that give them roles. The functions
   * fetch its public keys, so in a VPC with no way out, give them as `jwks`.
   * @default - only keys are taken
   */
  readonly oidc?: OidcSettings;
  /**
   * API Gateway writes all access logs of an account and region through one role. Somni sets that role, and leaves it
   * behind when it is removed, as other APIs may have come to need it. Say `false` if your account has one.
   * @default true
   */
  readonly setGatewayLoggingRole?: boolean;
}

export interface SomniMemoryProps extends SomniOptions {
  /** Tells deployments in one account apart: up to 20 letters, digits and hyphens, starting with a letter. */
  readonly stage: string;
  /**
   * Another stack of the same account and region, to hold everything that has state.
   * @default - the construct's own stack
   */
  readonly dataStack?: Stack;
  /**
   * Puts the functions and the domain in this VPC, which must reach AWS's services through NAT or endpoints.
   * @default - none; the domain then has a public address, and answers only requests that IAM allows
   */
  readonly vpc?: IVpc;
  /** @default - the VPC's private subnets, or else its isolated ones */
  readonly vpcSubnets?: SubnetSelection;
  /**
   * Encrypts the data, the queues, the logs and the topic. An imported key's policy must itself admit S3,
   * CloudWatch and CloudWatch Logs; to a key of your own app, Somni adds those statements.
   * @default - keys that AWS manages, and a topic that is not encrypted
   */
  readonly encryptionKey?: IKey;
  /**
   * Makes the API private: it answers only through this `execute-api` interface endpoint.
   * @default - a public, regional API
   */
  readonly privateApiEndpoint?: IVpcEndpoint;
  /**
   * A name for the API, with a certificate of the same region. The DNS record is yours to make.
   * @default - the gateway's own address
   */
  readonly domainName?: { readonly name: string; readonly certificate: ICertificate };
  /**
   * Set on every role that Somni makes.
   * @default - none
   */
  readonly permissionsBoundary?: IManagedPolicy;
  /**
   * A managed OpenSearch domain that you already have. Serverless collections are not supported.
   * @default - a new domain
   */
  readonly searchDomain?: IDomain;
  /**
   * A table restored from a backup, with its stream, to serve from in place of Somni's own, which is left as it is.
   * @default - Somni's own table
   */
  readonly restoredTable?: ITable;
}
