// The review page's main path in Mozilla's own Firefox, which Playwright cannot drive.
// It saves the translation into FOLDER.   node firefox.mjs URL SOURCE DRAFT FOLDER

import { createRequire } from "node:module";

const puppeteer = createRequire(import.meta.url)("puppeteer-core");
const [url, source, draft, folder] = process.argv.slice(2);
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX,
  defaultViewport: { width: 1280, height: 900 },
  extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": folder },
});
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000); // the server loads its parsers with the first document
  page.on("pageerror", (error) => {
    console.error(error);
    process.exitCode = 1;
  });
  const shows = (text) => page.waitForSelector(`#review[aria-busy=false] ::-p-text(${text})`);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await page.goto(url);
  await page.waitForSelector("#start", { visible: true });
  for (const [name, path] of Object.entries({ source, draft })) {
    await (await page.$(`[name=${name}]`)).uploadFile(path);
    await page.waitForSelector(`[name=${name}_side].has-file`);
  }
  await page.click("#start .primary");
  await shows("2 of 2 left");
  await press("j", "e", "r");
  await shows("1 of 2 left");
  await page.click("#t-d1-1");
  await press("End", "Backspace");
  await page.keyboard.type(" hier.");
  await press("Enter");
  await shows("table hier.");
  await page.select("[data-question='gender: you']", "female");
  await shows("fatiguée");
  await page.type("#new-source", "machine");
  await page.type("#new-target", "appareil");
  await press("Enter");
  await shows("The glossary has");
  await page.reload();
  await shows("The glossary has");
  await page.click("[data-download=result]");
  await page.waitForNetworkIdle({ idleTime: 3000 });
} finally {
  await browser.close();
}
