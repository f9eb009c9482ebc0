import type { ISubnet } from 'aws-cdk-lib/aws-ec2';
import { uniqueBy } from '../memory/collections.js';

export const PROD_ZONES = 2;

/** A domain takes exactly one subnet for each of its zones. */
export function subnetPerZone(subnets: readonly ISubnet[]): ISubnet[] {
  return uniqueBy(subnets, ({ availabilityZone }) => availabilityZone);
}
