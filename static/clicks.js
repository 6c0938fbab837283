// The second click of a double click would land on whatever the next page has in that place.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("a, button, [type=submit]")) event.preventDefault();
});
