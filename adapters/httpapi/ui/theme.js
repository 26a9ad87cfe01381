const themes = ["system", "light", "dark"];
const key = "sbox.theme";

/** Applies the kept theme, and has a button go through them. @param {HTMLElement} button */
export function startTheme(button) {
  let at = Math.max(0, themes.indexOf(localStorage.getItem(key)));
  const apply = () => {
    document.documentElement.dataset.theme = themes[at];
    button.textContent = `Theme: ${themes[at]}`;
  };
  button.addEventListener("click", () => {
    at = (at + 1) % themes.length;
    localStorage.setItem(key, themes[at]);
    apply();
  });
  apply();
}
