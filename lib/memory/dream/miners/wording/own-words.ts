/** The words that the miners put around what they quote. They show nothing of a session that happens to hold them too. */
export const OWN_WORDS = `
  fails when task like worked side by then fallback lesson right answer verdict failed succeeded guessed name such
  call before without used except more text after passing starts below above use instead take look up one first
  run write add leave out place set change try again send each part own smaller same input word
  bracket partner pair every see text cut off`;
