import type { Format } from '../../lib/memory/capture/formats/format.js';
import { fieldsIn, idIn, textIn } from '../../lib/memory/capture/formats/values.js';

/** One line a ticket: `{"ticket": 7, "customer": "c1", "asked": "…"}`. */
export const helpDesk: Format = {
  name: 'help-desk',
  recognises: (value) => 'ticket' in fieldsIn(value) && 'asked' in fieldsIn(value),
  open: (findings) => ({
    read(value, line) {
      const { ticket, customer, asked } = fieldsIn(value);
      const [session, user, text] = [idIn(ticket), idIn(customer), textIn(asked)];
      if (!session || !user || !text) return findings.fault('a ticket needs its number, customer and question', line);
      findings.log({ session, user, events: [{ id: 'asked', type: 'user', text }] }, line);
    },
    end: () => undefined,
  }),
};
