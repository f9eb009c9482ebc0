/** How an injection or a check is asked for, apart from what it is about. */
export interface Asking {
  /** Answer as for a real request, and record nothing. */
  readonly dryRun?: boolean;
  /** Add an explanation. Only a reviewer's may tell of what a holdout withholds. */
  readonly explain?: { readonly showsHoldout: boolean };
}
