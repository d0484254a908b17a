// Stands in for the `debug` package, which @stdlib logs through and an ES module bundle cannot load.
module.exports = () => () => {};
