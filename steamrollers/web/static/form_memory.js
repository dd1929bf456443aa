// Keeps a form's values in its entry of the history, so that a reload or Back finds them, and a new visit does not.

const isTick = (field) => ["checkbox", "radio"].includes(field.type);

// Gives a function that stores the values now, for changes that a script makes.
export function rememberForm(form) {
  const remember = () => history.replaceState({ values: [...new FormData(form)].filter(([, value]) => typeof value === "string") }, "");
  const stored = history.state?.values && new URLSearchParams(history.state.values);
  for (const field of stored ? form.elements : []) {
    if (isTick(field)) field.checked = stored.getAll(field.name).includes(field.value);
    else if (stored.has(field.name)) field.value = stored.get(field.name);
  }
  form.addEventListener("input", remember);
  if (!stored) remember();
  return remember;
}
