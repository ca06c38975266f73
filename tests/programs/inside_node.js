// Run by check_deepl_node.py, with the client's folder and the server's address.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const deepl = require(process.argv[2]);

const client = new deepl.DeepLClient("any", { serverUrl: process.argv[3] });
const MACHINE = "We received the machine.";

const french = (entries) => ({
  sourceLangCode: "en",
  targetLangCode: "fr",
  entries: new deepl.GlossaryEntries({ entries }),
});
const translate = async (text, options) =>
  (await client.translateText(text, "en", "fr", options)).text;

async function texts() {
  const results = await client.translateText(["I bought a table.", "It is green."], null, "fr");
  assert.deepEqual(results.map((one) => one.text), ["J'ai acheté une table.", "Elle est verte."]);
  assert.match(await translate("Do you have a dog?", { formality: "less" }), /tu/i);
  assert.equal(await translate("It is green.", { context: "I bought a table." }), "Elle est verte.");
  const tags = { tagHandling: "xml", ignoreTags: ["x", "y"] };
  assert.equal(await translate("<p>Yes</p><x>No</x>", tags), "<p>Oui</p><x>No</x>");
  assert.deepEqual((await client.getTargetLanguages()).map((one) => one.code), ["fr"]);
  assert.ok((await client.getUsage()).character.count > 0);
}

async function glossaries() {
  const glossary = await client.createMultilingualGlossary("Shop", [french({ till: "caisse" })]);
  await client.updateMultilingualGlossaryDictionary(glossary, french({ machine: "appareil" }));
  const { entries } = await client.getMultilingualGlossaryDictionaryEntries(glossary, "en", "fr");
  assert.deepEqual({ ...entries.entries() }, { till: "caisse", machine: "appareil" });
  assert.match(await translate(MACHINE, { glossary }), /l'appareil/);
  assert.equal((await client.updateMultilingualGlossaryName(glossary, "Works")).name, "Works");
  await client.replaceMultilingualGlossaryDictionaryFromCsv(glossary, "en", "fr", "machine,engin");
  assert.equal((await client.getGlossary(glossary.glossaryId)).entryCount, 1);

  fs.writeFileSync("a.txt", MACHINE);
  await client.translateDocument("a.txt", "a.fr.txt", "en", "fr", { glossary });

  await client.deleteMultilingualGlossaryDictionary(glossary, "en", "fr");
  assert.deepEqual((await client.getMultilingualGlossary(glossary.glossaryId)).dictionaries, []);
  await client.deleteMultilingualGlossary(glossary);
  assert.ok((await client.listMultilingualGlossaries()).every((one) => one.name !== "Works"));
}

texts().then(glossaries);
