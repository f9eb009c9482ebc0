import { openSomni } from 'somni';

// @ts-expect-error There is no such type of event.
(await openSomni()).session().record({ type: 'shout', text: 'Hello' });
