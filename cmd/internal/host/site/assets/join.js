
// Joining by the class code, which a QR code brings along.

byId("code").value = location.hash.slice(1);
byId("joined").hidden = !document.querySelector('nav a[href="me"]');
actions.join = async (fields) => {
  await post("api/join", fields);
  location.replace("me#joined");
};
