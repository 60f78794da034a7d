// The pages are plain links and forms. This only saves a click on a button here and there.
document.addEventListener("change", ({ target }) => {
  if (target.matches("select")) target.form.requestSubmit();
});

document.addEventListener("keydown", ({ target, key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target.matches("textarea")) {
    target.form.requestSubmit();
  }
});

// The cross in a search box empties it without submitting the form.
document.addEventListener("input", ({ target, inputType }) => {
  const isCleared = target.matches("main input") && !inputType && !target.value;
  if (isCleared && target.defaultValue) target.form.requestSubmit();
});

// Keep empty fields out of the address.
document.addEventListener("formdata", ({ formData }) => {
  for (const [key, value] of [...formData]) if (!value.trim()) formData.delete(key);
});

// After Back, the controls must show the page's own state, and not the choice that left it.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const form of document.forms) form.reset();
});
