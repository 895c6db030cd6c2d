import reshaper from 'arabic-persian-reshaper';
import bidiFactory from 'bidi-js';

// Its types describe an ES module, but Node loads it as CommonJS, whose default export is the function itself.
const bidi = (bidiFactory as unknown as typeof bidiFactory.default)();
const graphemes = new Intl.Segmenter('en');

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;
const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Extended_Pictographic}\uFF00-\uFF60\u30FC]/u;
/** No label has room for more, and a name can be any length. */
const LONGEST = 200;

function lettersOf(text: string): string[] {
  return /^[ -\u02FF]*$/.test(text) ? [...text] : Array.from(graphemes.segment(text), ({ segment }) => segment);
}

/** In font sizes. An estimate, a little on the wide side. */
export function widthOf(text: string): number {
  return lettersOf(text).reduce(
    (sum, letter) => sum + (WIDE.test(letter) ? 1.05 : /[A-Z0-9mw]/.test(letter) ? 0.66 : 0.53),
    0,
  );
}

/** One line, no wider than that many font sizes, with an ellipsis where it was cut. */
export function shortened(text: string, room: number): string {
  const line = text
    .slice(0, LONGEST)
    .replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ')
    .trim();
  if (widthOf(line) <= room) return line;
  let kept = '';
  for (const letter of lettersOf(line)) {
    if (widthOf(kept + letter) + 1 > room) break;
    kept += letter;
  }
  return `${kept.trimEnd()}…`;
}

/** Blender draws one code point after another, from the left. So Arabic is joined, and put in order with Hebrew, here. */
export function inDrawingOrder(text: string): string {
  if (!RIGHT_TO_LEFT.test(text)) return text;
  const joined = reshaper.ArabicShaper.convertArabic(text);
  return bidi.getReorderedString(joined, bidi.getEmbeddingLevels(joined));
}
