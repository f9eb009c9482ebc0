import { ALWAYS, REQUIRED, Surface } from '../surface.js';
import { schemaReader } from './json-schema.js';

export function apiSurface({ paths, components }): Surface {
  const surface = new Surface();
  const readInput = schemaReader(surface, REQUIRED, components.schemas);
  const readOutput = schemaReader(surface, ALWAYS, components.schemas);
  const readContent = (name, { content = {} }, read) => {
    surface.add(name, ...Object.keys(content));
    for (const { schema = {} } of Object.values(content)) read(name, schema);
  };

  const readOperation = (route, { parameters = [], requestBody, responses }) => {
    surface.add(route);
    for (const { name, in: place, required, schema } of parameters) {
      surface.add(`${route} ${place}:${name}`, required && REQUIRED);
      readInput(`${route} ${place}:${name}`, schema);
    }
    if (requestBody) {
      surface.add(`${route} body`, requestBody.required && REQUIRED);
      readContent(`${route} body`, requestBody, readInput);
    }
    for (const [status, response] of Object.entries(responses)) readContent(`${route} ${status}`, response, readOutput);
  };

  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(methods))
      readOperation(`${method.toUpperCase()} ${path}`, operation);
  }
  return surface;
}
