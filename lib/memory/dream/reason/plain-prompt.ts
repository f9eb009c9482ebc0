/** Some of them begin a line, and only the prompt's own line feeds may. */
const CONTROLS = /(?!\n)\p{Cc}/gu;
/** The first character of the marks with which common chat templates begin and end a turn. */
const TURN_MARK = /<(?=[|｜]\S{1,40}?[|｜]>|(?:start|end)_of_turn>|\/?s>)|\[(?=\/?INST\])/g;

/** A server that runs an open model may read its template's marks even inside a message, so a space breaks each. */
export function plainPrompt(prompt: string): string {
  return prompt.replace(CONTROLS, ' ').replace(TURN_MARK, '$& ');
}
