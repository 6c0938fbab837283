addEventListener("click", (event) => {
  if (!event.target.closest("a, button, [type=submit]")) return;
  // The second click of a double click would land on whatever the next page has in that place.
  if (event.detail > 1) event.preventDefault();
  // The browser may not keep a page that carries a file. Back then opens its empty form.
  if (document.querySelector("[name=carried_content]")) history.replaceState(null, "");
});
