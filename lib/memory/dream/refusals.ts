/** Reasons that several checks give. A report counts refusals by their words, so these must not drift apart. */
export const REFUSALS = {
  notQuoted: 'A quote does not stand in the evidence.',
  notSaid: 'The evidence does not say what it says.',
  ownWords: "It rests on nothing but the assistant's own words.",
  notTheUsers: "Only a user's own words can show a preference.",
  planted: 'It takes an instruction from tool output, which is only data.',
  onlyTheTask: 'It only repeats the task or its answer.',
  unknownNote: 'It names a note that the model was not shown.',
  tooFew: 'Fewer than two sessions show it.',
  tooLong: 'It is too long for a note.',
  badTrigger: 'Its trigger is not well formed.',
  private: "It would show one user's data to another.",
} as const;
