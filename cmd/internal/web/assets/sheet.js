byId("print").onclick = () => print();
