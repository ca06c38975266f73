// Trying a route from the page that describes it.

function requestOf(form) {
  const given = (place) =>
    [...form.querySelectorAll(`[data-in=${place}]`)].filter((one) => one.value).map((one) => [one.name, one.files?.[0] ?? one.value]);
  const path = given("path").reduce((own, [name, value]) => own.replace(`{${name}}`, () => encodeURIComponent(value)), form.dataset.path);
  const headers = { Authorization: `Bearer ${document.querySelector("#key")?.value || "none"}` };
  let body = form.elements.json?.value;
  if (body !== undefined) headers["Content-Type"] = "application/json";
  for (const entry of given("form")) (body ??= new FormData()).set(...entry);
  return new Request(`.${path}?${new URLSearchParams(given("query"))}`, { method: form.dataset.method, headers, body });
}

async function describe(response) {
  const isJson = response.headers.get("Content-Type")?.includes("json") && response.status !== 204;
  const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
  return `${response.status} ${response.statusText}\n${text}`;
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const output = event.target.querySelector("output");
  output.value = "Waiting…";
  output.value = await fetch(requestOf(event.target)).then(describe, () => "The server does not answer.");
});
