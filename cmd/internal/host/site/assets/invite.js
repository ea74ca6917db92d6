
// The class code, for the projector.

attempt(document.body, async () => {
  const { url, code, qr } = await ask("api/class/invitation");
  Object.assign(byId("qr"), { src: "data:image/png;base64," + qr, hidden: !code });
  [byId("address").textContent, byId("class-code").textContent] = [url.replace("https://", ""), code];
  const isLocal = /^(127\.|localhost$|\[::1\])/.test(new URL(url).hostname);
  byId("warning").textContent = !code ? "There is no class code now: make one on the instructor's page."
    : isLocal ? "Only this computer can reach that address. Start the server with --listen :8080." : "";
});
