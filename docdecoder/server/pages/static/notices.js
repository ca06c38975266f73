// The one line that tells what went wrong, or what was done. It is always in sight.

const box = document.querySelector("#notice");

// Each action is {label, run}.
function show(kind, message, actions) {
  const buttons = [...actions, { label: "Close", run() {} }].map(({ label, run }) => {
    const button = Object.assign(document.createElement("button"), { textContent: label });
    button.addEventListener("click", () => {
      clearNotice();
      run();
    });
    return button;
  });
  box.className = kind;
  box.replaceChildren(Object.assign(document.createElement("p"), { textContent: message }), ...buttons);
}

export const showError = (message, actions = []) => show("error", message, actions);
export const showNews = (message) => show("news", message, []);
export const clearNotice = () => box.replaceChildren();
