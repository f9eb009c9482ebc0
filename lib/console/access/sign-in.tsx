import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { request } from '../api/request.js';
import { Brand } from '../shell/brand.js';
import { Checkbox, Field, submitting, textOf } from '../ui/fields.js';
import { Notice, problemWords } from '../ui/states.js';
import { signIn } from './key.js';

async function tryKey(form: FormData): Promise<void> {
  const key = textOf(form, 'key') ?? '';
  if (!/^[!-~]+$/.test(key)) throw new Error('That is no key: a key has no spaces or accents. Copy it again.');
  await request('GET', '/v1/me', { key });
  signIn(key, form.has('stay') ? 'device' : 'tab');
}

export function SignIn({ refusal }: { readonly refusal?: string }): ReactNode {
  const attempt = useMutation({ mutationFn: tryKey });
  const problem = attempt.error ? problemWords(attempt.error) : refusal;
  return (
    <main className="doorway">
      <title>Sign in · Somni</title>
      <form className="doorway-box card padded stack" onSubmit={submitting(attempt.mutate)}>
        <Brand />
        <div>
          <h1>Sign in</h1>
          <p className="muted">See what your agent learned, whether it is right, and whether it helps.</p>
        </div>
        {problem && <Notice tone="bad">{problem}</Notice>}
        <Field label="Key or token">
          <input name="key" type="password" autoComplete="current-password" required />
        </Field>
        <Checkbox name="stay" label="Stay signed in on this device" />
        <button type="submit" className="button primary" disabled={attempt.isPending}>
          Sign in
        </button>
        <p className="muted small">
          On this machine, open the link that <code>somni serve</code> prints. Otherwise ask an admin for a key, or make
          one with <code>somni keys create --role reviewer</code>.
        </p>
      </form>
    </main>
  );
}
