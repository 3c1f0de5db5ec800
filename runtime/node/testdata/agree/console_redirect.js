// Scripts replace write to copy, prefix or silence all that is printed.
const { write } = process.stdout, heard = [];
process.stdout.write = function (text) { return write.call(this, "> " + text); };
process.stderr.write = text => heard.push(text);
console.log("a", 1);
console.debug("b");
console.warn("c");
console.error("d");
process.stdout.write = write;
console.log(heard);
