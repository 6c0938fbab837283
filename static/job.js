// Renews the progress bar alone, so that the Cancel button keeps its focus.
async function follow() {
  // While the server restarts, the request fails, and is simply made again.
  const response = await fetch(location.href, { redirect: "manual" }).catch(() => null);
  if (response && response.status < 500) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const progress = page.getElementById("progress");
    if (!progress) return location.reload();
    document.getElementById("progress").replaceWith(progress);
  }
  setTimeout(follow, 700);
}
setTimeout(follow, 300);
