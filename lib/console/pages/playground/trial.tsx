import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRights } from '../../access/rights.js';
import { request } from '../../api/request.js';
import { useSpace } from '../../shell/space.js';
import { useUrlState } from '../../shell/url-state.js';
import { Field } from '../../ui/fields.js';
import { useUrlField } from '../../ui/filters.js';
import { UserInput } from '../../ui/suggesting-inputs.js';

/** The answer that the agent would get, with its reasons. With no `body` there is nothing to ask yet. */
export function useTrial<Answer>(path: string, body: object | undefined): UseQueryResult<Answer> {
  const { space } = useSpace();
  const [{ user }] = useUrlState();
  const asked = { space, user, ...body, dryRun: true, explain: true };
  return useQuery({
    queryKey: ['trial', path, asked],
    queryFn: () => request<Answer>('POST', path, { body: asked }),
    enabled: body !== undefined,
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
}

export function AsUser(): ReactNode {
  const { caller } = useRights();
  const bound = useUrlField('user');
  return (
    caller.user === undefined && (
      <Field label="As user" hint="With none, only what the whole space may see.">
        <UserInput placeholder="No user" {...bound} />
      </Field>
    )
  );
}
