// Requests to the server.

export class Failure extends Error {
  // `status` is 0 if the server did not answer.
  constructor(message, status, remedies = []) {
    super(message);
    Object.assign(this, { status, remedies });
  }
}

export function form(fields) {
  const body = new FormData();
  for (const entry of Object.entries(fields)) body.set(...entry);
  return body;
}

// `body` is a form, or else it is sent as JSON.
export async function call(method, path, body) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("key") || "none"}` };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const keepalive = method === "DELETE"; // it outlives the tab
  const response = await fetch(`api/review${path}`, { method, headers, body, keepalive }).catch(() => {
    throw new Failure("The server does not answer. Your work is kept, and is shown once it does.", 0);
  });
  if (response.ok) return response;
  const { error, remedies } = await response.json().catch(() => ({ error: response.statusText }));
  throw new Failure(error, response.status, remedies);
}
