// Numbers as the page shows them.

/** @type {(value: number) => string} */
export const whole = new Intl.NumberFormat("en-US").format;

/** @type {(count: number, noun: string, plural?: string) => string} */
export const counted = (count, noun, plural = `${noun}s`) =>
  `${whole(count)} ${count === 1 ? noun : plural}`;

/** @type {(value: number, digits?: number) => string} */
export const rounded = (value, digits = 3) => String(Number(value.toPrecision(digits)));

/** @type {(metres: number, digits?: number) => string} */
export const metric = (metres, digits = 3) =>
  (metres < 1 ? `${rounded(metres * 1000, digits)} mm` : `${rounded(metres, digits)} m`);

/** @type {(share: number) => string} */
export const percent = (share) => `${Number((share * 100).toFixed(1))}%`;

/** @type {(values: number[]) => string} */
export const coordinates = (values) => values.map((value) => rounded(value, 9)).join(", ");

/** @type {(word: string) => string} */
export const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** @type {(texts: string[]) => string} A CSS width that holds any of them. */
export const roomFor = (texts) =>
  `${texts.reduce((most, { length }) => Math.max(most, length), 0)}ch`;
