
// Trading a link's secret for a cookie. Replacing the page keeps the secret out of the Back button.

function enter() {
  post("api/enter", { secret: location.hash.slice(1) }).then(({ page }) => location.replace(page),
    (error) => Object.assign(byId("status"), { className: "trouble", textContent: sentence(error.message) }));
}

addEventListener("hashchange", enter);
enter();
