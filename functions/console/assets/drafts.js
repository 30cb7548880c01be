// Keeps what was in a form across a sign-in, in this tab alone. Nothing is ever sent again by itself.

const key = "magos-draft";
const shown = document.body.dataset;

// An acknowledgement is not kept, since the text beside it may have changed. Which plans were ticked is.
const fieldsOf = (form) => [...form.querySelectorAll("select, input:not([type]), input[name=plan]")];
const isBox = (field) => field.type === "checkbox";
const nameOf = (form) => `${form.getAttribute("action")} ${form.getAttribute("id")}`;
const posting = () => [...document.forms].filter((form) => form.method === "post" && fieldsOf(form).length > 0);

// keep notes every form of the page. With wasSent, one of them is on its way.
export function keep(wasSent) {
  if (!shown.user) return;
  const forms = posting().map((form) => [
    nameOf(form),
    fieldsOf(form).filter((field) => !isBox(field) || field.checked).map((field) => [field.name, field.value]),
  ]);
  sessionStorage.setItem(key, JSON.stringify({ user: shown.user, page: location.pathname, wasSent, forms }));
}

export const forget = () => sessionStorage.removeItem(key);

export const wasSent = () => JSON.parse(sessionStorage.getItem(key))?.wasSent;

// resume runs as a page loads. It fills the forms in again, and returns what to tell the person.
export function resume() {
  const draft = JSON.parse(sessionStorage.getItem(key));
  if (!draft) return;
  if (!shown.user) {
    // Only a refusal shows that nothing was done. In an outage that is not known.
    draft.refused ||= shown.status === "401";
    if (!draft.refused) return forget();
    sessionStorage.setItem(key, JSON.stringify(draft));
    return draft.wasSent && "What you sent was not done. Sign in, and send it again.";
  }
  forget();
  if (!draft.refused || draft.user !== shown.user) return;
  const kept = new Map(draft.page === location.pathname ? draft.forms : []);
  for (const form of posting().filter((form) => kept.has(nameOf(form)))) {
    const values = new URLSearchParams(kept.get(nameOf(form)));
    for (const field of fieldsOf(form)) {
      if (isBox(field)) field.checked = values.has(field.name, field.value);
      else field.value = values.get(field.name) ?? field.value;
    }
  }
  return draft.wasSent && "What you sent was not done, because your session had ended. Check it, and send it again.";
}
