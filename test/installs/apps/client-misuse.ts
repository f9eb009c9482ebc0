import { Somni } from 'somni-client';

// @ts-expect-error There is no such type of event.
new Somni().session().record({ type: 'shout', text: 'Hello' });
