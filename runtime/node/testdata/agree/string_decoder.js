const { StringDecoder } = require("string_decoder");
function show(f) {
  try {
    console.log(JSON.stringify(f()));
  } catch (e) {
    console.log(String(f), e.name, e.code);
  }
}
for (const encoding of ["utf-8", "ucs2", "base64", "base64url", "hex", "binary", "ascii"]) {
  const whole = Buffer.from("aé€😀z😀", encoding === "ucs2" ? "ucs2" : "utf8");
  for (const bytes of [whole, whole.subarray(0, -1), whole.subarray(2, -2), Buffer.from("e241f09fff80c3", "hex")]) {
    for (const size of [1, 2, 3, 5]) {
      const decoder = new StringDecoder(encoding);
      let text = "";
      for (let i = 0; i < bytes.length; i += size) text += decoder.write(bytes.subarray(i, i + size));
      show(() => [decoder.encoding, size, text + decoder.end(), decoder.end()]);
    }
  }
}
const decoder = new StringDecoder();
show(() => [decoder.write(Buffer.of(97, 0xe2, 0x82)), decoder.write("x"), decoder.end(Uint8Array.of(0xac))]);
show(() => new StringDecoder("x"));
show(() => decoder.write(1));
