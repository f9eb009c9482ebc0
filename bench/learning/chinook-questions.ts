import type { Question } from './questions.js';

/** One kind of question, in the four forms that the four quarters of a run ask. */
function kind<Parameter>(
  parameters: readonly [Parameter, Parameter, Parameter, Parameter],
  question: (parameter: Parameter) => Question,
): Question[] {
  return parameters.map(question);
}

const largeInvoices = kind(['USA', 'Canada', 'France', 'Portugal'], (country) => ({
  text: `How many large invoices were billed to ${country}?`,
  sql: `SELECT count(*) FROM Invoice WHERE Total > 8 AND BillingCountry = '${country}'`,
  feedback: 'A large invoice is one whose Total is over 8.',
}));

const netRevenue = kind(['Germany', 'Brazil', 'India', 'Hungary'], (country) => ({
  text: `What is the net revenue from invoices billed to ${country}?`,
  sql: `SELECT sum(Total) * 0.85 FROM Invoice WHERE BillingCountry = '${country}'`,
  feedback: 'Net revenue is the sum of Total times 0.85, because the platform keeps 15%.',
}));

const longTracks = kind([1, 3, 2, 4], (genre) => ({
  text: `How many long tracks have GenreId ${genre}?`,
  sql: `SELECT count(*) FROM Track WHERE Milliseconds > 400000 AND GenreId = ${genre}`,
  feedback: 'A long track is one that lasts over 400000 milliseconds.',
}));

const fiscalYears = kind([2022, 2024, 2021, 2025], (year) => ({
  text: `What is the sum of invoice totals in fiscal year ${year}?`,
  sql: `SELECT sum(Total) FROM Invoice WHERE InvoiceDate >= '${year}-04-01' AND InvoiceDate < '${year + 1}-04-01'`,
  feedback: 'Our fiscal year starts on April 1 of the year that it is named after, and ends on the next March 31.',
}));

const songs = kind([12_000_000, 9_000_000, 15_000_000, 6_000_000], (bytes) => ({
  text: `How many songs are bigger than ${bytes} bytes?`,
  sql: `SELECT count(*) FROM Track WHERE MediaTypeId <> 3 AND Bytes > ${bytes}`,
  feedback: 'Tracks with MediaTypeId 3 are videos, so we leave them out when we count songs.',
}));

const coreMarkets = kind(['2023-01-01', '2025-01-01', '2022-07-01', '2024-01-01'], (date) => ({
  text: `How many invoices dated before ${date} were billed to our core markets?`,
  sql: `SELECT count(*) FROM Invoice WHERE BillingCountry IN ('Canada', 'France', 'Brazil') AND InvoiceDate < '${date}'`,
  feedback: 'Our core markets are Canada, France and Brazil.',
}));

const composers = kind(['Steve Harris', 'U2', 'Billy Corgan', 'Miles Davis'], (composer) => ({
  text: `How many tracks have exactly '${composer}' as their composer?`,
  sql: `SELECT count(*) FROM Track WHERE Composer = '${composer}'`,
}));

const calendarYears = kind([2021, 2023, 2025, 2024], (year) => ({
  text: `What is the sum of invoice totals in calendar year ${year}?`,
  sql: `SELECT sum(Total) FROM Invoice WHERE strftime('%Y', InvoiceDate) = '${year}'`,
}));

const genres = kind(['Latin', 'Blues', 'Reggae', 'Soundtrack'], (genre) => ({
  text: `How many tracks are in the genre named '${genre}'?`,
  sql: `SELECT count(*) FROM Track JOIN Genre USING (GenreId) WHERE Genre.Name = '${genre}'`,
}));

const cities = kind(['Prague', 'Oslo', 'Dublin', 'Paris'], (city) => ({
  text: `What is the sum of the invoices billed to the city of ${city}?`,
  sql: `SELECT sum(Total) FROM Invoice WHERE BillingCity = '${city}'`,
}));

const KINDS = [
  largeInvoices,
  composers,
  netRevenue,
  longTracks,
  calendarYears,
  songs,
  genres,
  coreMarkets,
  fiscalYears,
  cities,
];

/** Model-written, for the Chinook sample database. The business definitions are invented, so no model can know them. */
export const CHINOOK_QUESTIONS: readonly Question[] = [0, 1, 2, 3].flatMap((quarter) =>
  KINDS.flatMap((forms) => forms[quarter] ?? []),
);
