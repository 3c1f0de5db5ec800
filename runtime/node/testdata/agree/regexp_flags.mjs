// A module goes through the transform, which must keep these literals and their flags.
export const letters = /(?<word>[\p{L}--[a-z]]+)\/?/dv;
console.log(letters, await letters.exec("😀aÉB").indices, eval("/[[a]]/v"));
