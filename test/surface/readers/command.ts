// Prints the command's surface. It is a program, since `main` takes over its process's signals and exit code.
import { Command } from 'commander';
import { EXIT } from '../../../lib/cli/exit-codes.js';
import { main } from '../../../lib/cli/main.js';
import { REQUIRED, Surface } from '../surface.js';

const surface = new Surface();
const quoted = (choices = []) => choices.map((choice) => JSON.stringify(choice));

function read(name: string, command: Command): void {
  surface.add(name, ...command.aliases().map((alias) => `alias ${alias}`));
  command.registeredArguments.forEach(({ required, variadic, argChoices }, position) => {
    surface.add(`${name} <${position + 1}>`, required && REQUIRED, variadic && 'many', ...quoted(argChoices));
  });
  for (const { long, short, required, optional, mandatory, argChoices } of command.options) {
    const forms = [(required || optional) && 'value', !required && 'switch'];
    surface.add(`${name} ${long ?? short}`, short, mandatory && REQUIRED, ...forms, ...quoted(argChoices));
  }
  for (const subcommand of command.commands) read(`${name} ${subcommand.name()}`, subcommand);
}

Command.prototype.parseAsync = async function () {
  read(this.name(), this);
  for (const [meaning, code] of Object.entries(EXIT)) surface.add(`exit ${code}`, meaning);
  process.stdout.write(String(surface));
  return this;
};
await main([]);
