// Whether a changed source is still the same document, to which its verdicts and its draft belong.

const SHARED_WORDS = 0.5; // of the longer text's

const wordsOf = async (source) =>
  new Set((source instanceof File ? await source.text() : source).toLowerCase().match(/\p{L}+/gu));

export async function isSameDocument(old, input) {
  if (old.to !== input.to || old.source.name !== input.source.name) return false;
  if (old.source === input.source || /\.(docx|epub|gz)$/i.test(old.source.name ?? "")) return true; // packed
  const [before, after] = await Promise.all([old.source, input.source].map(wordsOf));
  const shared = [...before].filter((word) => after.has(word)).length;
  return shared >= SHARED_WORDS * Math.max(before.size, after.size);
}
